import { posix } from 'node:path';

/** What two names must share to be the same section. */
export function sectionKey(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[*`]/g, '')
    .split(/[\s_-]+/);
  return words
    .join(' ')
    .trim()
    .replace(/ ?[:?]$/, '');
}

/** The file's name without its extension and leading number. */
export function sectionOfFile(path: string): string {
  return posix.parse(path).name.replace(/^\d+[-_. ]+(?=.)/, '');
}

/** The top folder, else the file's name up to the first `_`. */
export function categoryOfFile(path: string): string {
  const [top = '', ...rest] = path.split('/').filter((segment) => segment !== '..');
  return rest.length ? top : posix.parse(top).name.replace(/(?<=.)_.*/, '');
}
