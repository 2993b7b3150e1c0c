import { applyTextEdits } from '../base/apply-edits.js';
import { groupBy } from '../base/collections.js';
import { Refusal } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import type { Span } from '../base/source-file.js';
import type { TextEdit } from '../base/text-edit.js';
import { type FileChange, FileChanged } from './write-files.js';

/** The real path of a file, unless it is in a package or outside the project, and so someone else's to edit. */
export function ownRealPath(path: string, files: FileSystem): string | undefined {
  const realPath = files.writablePath(path);
  return realPath?.slice(files.host.root.length).split(/[\\/]/).includes('node_modules') ? undefined : realPath;
}

/** The real path of a source that is the project's own to edit. Any other is refused. */
export function editablePath(at: Span | string, files: FileSystem): string {
  const path = typeof at === 'string' ? at : at.source.path;
  const realPath = ownRealPath(path, files);
  if (realPath) return realPath;
  const where = files.writablePath(path) ? 'part of a package' : 'outside the project';
  const message = `${path} is ${where}, so promptc does not edit it`;
  const help = 'make the edit where the file comes from, or override the file in a layer of your own';
  throw new Refusal({ code: 'path-outside', at, message, help });
}

/** Turns edits of any sources into one change for each file, ready for `writeFiles`. */
export function changesForEdits(edits: readonly TextEdit[], files: FileSystem): FileChange[] {
  // Links can give one file several paths.
  const byRealPath = groupBy(edits, ({ at }) => editablePath(at, files));
  return [...byRealPath].map(([realPath, fileEdits]) => {
    const before = files.read(realPath);
    if (!before) throw new FileChanged(realPath, files.host.folder);
    return { realPath, before, after: applyTextEdits(before, fileEdits) };
  });
}
