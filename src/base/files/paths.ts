import { dirname, relative, sep } from 'node:path';

/** Both are absolute and normalized. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Every folder that holds one of these paths, up to `root`. */
export function foldersAbove(paths: Iterable<string>, root: string): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = dirname(path); isInside(root, folder) && !folders.has(folder); folder = dirname(folder))
      folders.add(folder);
  return folders;
}

export function isInGitFolder(path: string): boolean {
  return /(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path);
}

/** Windows takes such a name for a device, whatever extension follows it. */
export function isWindowsDevice(name: string): boolean {
  return /^(?:con|prn|aux|nul|com[1-9]|lpt\d|conin\$|conout\$) *(?:\.|$)/i.test(name);
}

/** With `/` on every system. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

export function childPath(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}
