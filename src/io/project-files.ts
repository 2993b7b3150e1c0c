import { realpathSync } from 'node:fs';
import { decode, decodeSource } from '../base/decode.js';
import type { Report } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import { diskHost } from './disk-host.js';

export function openFolder(folder: string): FileSystem {
  return new FileSystem(diskHost(realpathSync(folder)));
}

/** What is read goes to a model, so a link in a cloned repository must not be able to fetch the user's other files. */
export function realPathInProject(files: FileSystem, path: string, report: Report): string | undefined {
  const realPath = files.writablePath(path);
  if (realPath === undefined) {
    const message = `${path} leads out of the project, or into .git`;
    report({ code: 'path-outside', at: path, message, help: 'replace the link with a copy' });
  }
  return realPath;
}

/** A text file of the project, by its path from the folder. It keeps its line ends. */
export function readProjectText(files: FileSystem, path: string, report: Report): string | undefined {
  const realPath = realPathInProject(files, path, report);
  const bytes = realPath === undefined ? undefined : files.read(realPath);
  return bytes && decodeSource(path, bytes, report) && decode(bytes);
}
