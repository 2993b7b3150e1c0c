import { dirname } from 'node:path';
import { globTest } from '../../base/files/glob.js';
import { NOWHERE } from '../../base/source-file.js';
import type { Reader } from '../read/reader.js';

export const EXCLUDED = '`--exclude` leaves it out';

/** As in .gitignore: a pattern with no inner `/` matches a name at any depth, and a folder takes its files along. */
export function exclusionTest(patterns: readonly string[], reader: Reader): (file: string) => boolean {
  // Wildcards pass over a name that starts with a dot, and most agent files lie in such a folder.
  const undotted = (path: string): string => path.replace(/(?<=^|[/{,])\./g, '\u2024');
  const tests = patterns.map((pattern) => {
    const glob = pattern.replaceAll('\\', '/').replace(/\/$/, '');
    const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return globTest({ value: undotted(anchored), at: NOWHERE }, reader.report);
  });
  const matches = (path: string): boolean =>
    path !== dirname(path) && (tests.some((test) => test(path)) || matches(dirname(path)));
  return (file) => tests.length > 0 && matches(undotted(reader.pathOf(file)));
}
