import { coverTest } from '../../base/files/glob.js';
import { NOWHERE } from '../../base/source-file.js';
import type { Reader } from '../read/reader.js';

export const EXCLUDED = '`--exclude` leaves it out';

/** As in .gitignore: a pattern with no inner `/` matches a name at any depth, and a folder takes its files along. */
export function exclusionTest(patterns: readonly string[], reader: Reader): (file: string) => boolean {
  const tests = patterns.map((pattern) => {
    const glob = pattern.replaceAll('\\', '/').replace(/\/$/, '');
    const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return coverTest({ value: anchored, at: NOWHERE }, reader.report);
  });
  return (file) => tests.some((covers) => covers(reader.pathOf(file)));
}
