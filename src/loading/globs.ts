import picomatch from 'picomatch';
import { isTooComplex } from '../base/files/glob.js';
import type { Field } from '../base/yaml/field.js';
import { chainTo } from './paths.js';

export type PathTest = (path: string) => boolean;

/** Cuts `a, b` in two, but not `{a,b}`. */
export function splitGlobs(text: string): string[] {
  const globs: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/\\.|[{},]/g)) {
    if (mark === '{') depth++;
    else if (mark === '}') depth = Math.max(0, depth - 1);
    else if (mark === ',' && !depth) {
      globs.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...globs, text.slice(start)].map((glob) => glob.trim()).filter(Boolean);
}

/** The globs of a setting that is a list, or one text with commas. */
export function globsIn(setting: Field | undefined): string[] {
  return (setting?.items ?? []).flatMap(({ text }) => splitGlobs(text));
}

/** Matches whole paths, hidden names included. It is compiled on first use, since most rules are never tried. */
export function matcherOf(glob: string, { nocase = false } = {}): PathTest {
  let test: PathTest | undefined;
  return (path) => {
    const options = { dot: true, nocase, noextglob: true, nonegate: true, windows: false };
    test ??= !glob || isTooComplex(glob) ? () => false : picomatch(glob.replace(/[()|+"]/g, '\\$&'), options);
    return test(path);
  };
}

export function anyOf(tests: readonly PathTest[]): PathTest {
  return (path) => tests.some((test) => test(path));
}

/** As .gitignore does: a pattern with no inner `/` matches at any depth, and a folder takes its files along. */
export function gitignoreTest(patterns: readonly string[]): PathTest {
  const rules = patterns.map((pattern) => {
    const glob = pattern.replace(/^!|\/$/g, '');
    const anchored = glob.includes('/') ? glob.replace(/^\//, '') : `**/${glob}`;
    const test = glob.startsWith('./') ? () => false : matcherOf(anchored, { nocase: true });
    return { isNegated: pattern.startsWith('!'), test };
  });
  const matches = (path: string): boolean => rules.findLast(({ test }) => test(path))?.isNegated === false;
  return (path) => chainTo(path).slice(1).some(matches);
}
