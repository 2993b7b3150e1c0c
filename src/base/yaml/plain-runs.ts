import type { YamlScalar } from './tree.js';

/** Neighbouring list items that are plain words or paths. */
export interface PlainRun {
  readonly end: number;
  readonly isFlow: boolean;
  readonly items: readonly YamlScalar[];
}

/** Text that YAML can only read as a string: so no number, and no keyword. */
const WORD = String.raw`(?!(?:true|false|null)(?![\w./*?-]))(?:[a-z_]|\d+[-_/][a-z])[\w./*?-]*`;
const MOST_ITEMS = 1000;
const RUNS = new RegExp(
  [
    String.raw`^( *- )(${WORD}(?:\n\1${WORD}){2,${MOST_ITEMS}})$`,
    String.raw`^ *[\w-]+: \[(${WORD}(?:, ${WORD}){2,${MOST_ITEMS}})(?=\]$)`,
  ].join('|'),
  'gim',
);

/**
 * A large manifest is mostly lists of paths, and the YAML library spends as long on each as on a map. So a run of them
 * is masked as one word of the same length. The mask holds only if the library then finds that word as a list's item.
 */
export function maskPlainRuns(text: string): { readonly masked: string; readonly runs: Map<number, PlainRun> } {
  const runs = new Map<number, PlainRun>();
  let masked = '';
  for (const { 0: whole, 1: bullet, 2: lines, 3: inBrackets, index } of text.matchAll(RUNS)) {
    const run = lines ?? inBrackets ?? '';
    const separator = bullet ? `\n${bullet}` : ', ';
    const end = index + whole.length;
    let next = end - run.length;
    masked += text.slice(masked.length, next) + 'x'.repeat(run.length);
    const items = run.split(separator).map((word): YamlScalar => {
      const start = next;
      next += word.length + separator.length;
      return { kind: 'scalar', value: word, text: word, start, end: start + word.length };
    });
    runs.set(end - run.length, { end, isFlow: !bullet, items });
  }
  return { masked: masked + text.slice(masked.length), runs };
}
