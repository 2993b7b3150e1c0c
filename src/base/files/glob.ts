import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Report } from '../diagnostic.js';
import type { Located } from '../source-file.js';

export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path);
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** Each wildcard multiplies the ways in which a match can fail, so many of them would never finish. */
export function isTooComplex(glob: string): boolean {
  const starsPerName = glob.split('/').map((name) => countOf(name, /\*+/g));
  const extraStars = starsPerName.reduce((sum, stars) => sum + Math.max(0, stars - 1), 0);
  return glob.length > 1000 || extraStars > 2 || countOf(glob, /\*\*/g) > 3 || countOf(glob, /\{/g) > 4;
}

export function globTest({ value, at }: Located<string>, report: Report): (path: string) => boolean {
  if (!isGlob(value)) return (path) => path === value;
  const glob = value.replace(/(?:\*\*\/){2,}/g, '**/');
  if (isTooComplex(glob)) {
    report({
      code: 'limit-exceeded',
      at,
      message: 'this glob has too many wildcards',
      help: 'write it as several simpler globs',
    });
    return () => false;
  }
  // picomatch would read these as a regular expression's.
  const escaped = glob.replace(/[()|+"]/g, '\\$&');
  const matcher = picomatch(escaped, { noextglob: true, nonegate: true, posix: true, windows: false });
  return (path) => matcher(path);
}

/** For a pattern that leaves files out. It takes a folder's files along, and its wildcards match hidden names too. */
export function coverTest({ value, at }: Located<string>, report: Report): (path: string) => boolean {
  const undotted = (path: string): string => path.replace(/(?<=^|[/{,])\./g, '\u2024');
  const glob = undotted(value.replace(/\/$/, ''));
  const matches = globTest({ value: glob, at }, report);
  const covers = (path: string): boolean =>
    path !== posix.dirname(path) && (path === glob || matches(path) || covers(posix.dirname(path)));
  return (path) => covers(undotted(path));
}
