// What `context` and `lint` share: a repository, its optional manifest, and the same repository at an earlier commit.
import { join } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { Memo } from '../../base/memo.js';
import { BUILT_IN } from '../../built-in.js';
import type { Manifest } from '../../compiler/model.js';
import { readManifest } from '../../compiler/syntax.js';
import { forkPointOf, resolveCommit } from '../../io/git/history.js';
import { gitHosts } from '../../io/git/host.js';
import { findManifest, manifestAbove } from '../../io/manifest/find.js';

/** The manifest that `config` names, or else the nearest one in the repository from `start` upward. */
export function manifestFor(
  files: FileSystem,
  start: string,
  config: string | undefined,
  report: Report,
): Manifest | undefined {
  const { root } = files.host;
  const place = config === undefined ? manifestAbove(start) : findManifest(config);
  if (!place || (config === undefined && !isInside(root, place.folder))) return undefined;
  const path = join(place.folder, place.name);
  const bytes = files.read(path);
  const source = bytes && decodeSource(relativePath(root, path), bytes, report);
  return source && readManifest(source, new Memo().start(BUILT_IN), report);
}

/** The repository where the current branch left `ref`. The files that today's run has read are fetched in one go. */
export function baseOf(today: FileSystem, ref: string): { readonly commit: string; readonly host: Host } {
  const { root } = today.host;
  const commit = forkPointOf(root, resolveCommit(root, ref));
  return { commit, host: gitHosts(today.host, today.inputs, [])(commit) };
}
