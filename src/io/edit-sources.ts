import { Refusal } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import { applyTextEdits, type TextEdit } from '../base/text-edit.js';
import { type FileChange, FileChanged } from './write-files.js';

/** Turns edits of any sources into one change for each file, ready for `writeFiles`. */
export function changesForEdits(edits: readonly TextEdit[], files: FileSystem): FileChange[] {
  // Links can give one file several paths.
  const byRealPath = new Map<string, TextEdit[]>();
  for (const edit of edits) {
    const { path } = edit.at.source;
    const realPath = files.writablePath(path);
    if (!realPath) {
      const message = `${path} is outside the project, so promptc does not edit it`;
      throw new Refusal({ code: 'path-outside', at: edit.at, message, help: 'make the edit by hand' });
    }
    byRealPath.set(realPath, [...(byRealPath.get(realPath) ?? []), edit]);
  }
  return [...byRealPath].map(([realPath, fileEdits]) => {
    const before = files.read(realPath);
    if (!before) throw new FileChanged(realPath, files.host.folder);
    return { realPath, before, after: applyTextEdits(before, fileEdits) };
  });
}
