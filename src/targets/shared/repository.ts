import { relativePath } from '../../base/files/paths.js';
import type { TargetContext } from '../../compiler/model.js';
import { Repository } from '../../loading/repository.js';

/** The repository after the build, and the path there of the file that is being written. Other outputs are empty. */
export function repositoryAround({ files, outputPaths, path, prompt }: TargetContext): {
  readonly repository: Repository;
  readonly path: string;
} {
  const realPath = files.writablePath(path) ?? '';
  const written = [...outputPaths].map((output) => [output, output === realPath ? prompt.text : ''] as const);
  return { repository: new Repository(files, written), path: relativePath(files.host.root, realPath) };
}
