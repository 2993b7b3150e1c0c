import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import type { Reader } from '../read/reader.js';

/** Those of these paths that git ignores. Only a path's last part may be a link. */
export type IgnoredByGit = (paths: readonly string[], onFailure: (reason: string) => void) => ReadonlySet<string>;

/** Git does not follow links, so it is asked about each step from `top` down to the file, and where that leads. */
function stepsTo(file: string, top: string, reader: Reader): string[] {
  const steps = [reader.realPath(file)];
  for (let path = file; path.length > top.length; path = dirname(path))
    steps.push(join(reader.realPath(dirname(path)), basename(path)));
  return steps;
}

/** The files under `folder` that git ignores. A folder that is itself ignored was asked for by name, so it has none. */
export function privateFiles(
  folder: string,
  files: readonly string[],
  ignoredByGit: IgnoredByGit,
  reader: Reader,
): Set<string> {
  const steps = new Map(files.map((file) => [file, stepsTo(file, folder, reader)]));
  // A repository that lies in another's ignored folder still has private files of its own.
  const isRepository = reader.files.list(reader.realPath(folder))?.has('.git');
  const own = isRepository ? [] : stepsTo(folder, dirname(folder), reader);
  const ignored = ignoredByGit([...new Set([own, ...steps.values()].flat())], (reason) => {
    throw new Refusal({
      code: 'io-error',
      message: `git could not say which files under ${reader.pathOf(folder)} are private: ${reason}`,
      help: 'correct that, or give the path of each file to import',
    });
  });
  const isIgnored = (paths: readonly string[] = []): boolean => paths.some((path) => ignored.has(path));
  return new Set(isIgnored(own) ? [] : files.filter((file) => isIgnored(steps.get(file))));
}
