import { type Located, textOf } from './source-file.js';
import type { TextEdit } from './text-edit.js';

/** Whether `a` becomes `b` by at most `edits` insertions, deletions, substitutions and swaps of neighbours. */
export function withinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const rest = (skipA: number, skipB: number): boolean =>
    withinEdits(a.slice(same + skipA), b.slice(same + skipB), edits - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (swapped && rest(2, 2));
}

/** A name without its case and its separators. */
export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, '');
}

function slipsFrom(typed: string, names: readonly string[], edits: number): string[] {
  return names.filter((name) => withinEdits(typed.toLowerCase(), name.toLowerCase(), edits));
}

/** The candidate that `typed` was most likely meant to be, if any is close. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const names = [...candidates];
  const mostEdits = Math.min(3, Math.max(1, Math.floor(typed.length / 3)));
  for (let edits = 0; edits <= mostEdits; edits++) {
    const [match] = slipsFrom(typed, names, edits);
    if (match !== undefined) return match;
  }
  return undefined;
}

/** The only candidate that is a respelling of `typed`, or else the only one that `isSlip` accepts. */
function onlyMatch(typed: string, candidates: Iterable<string>, isSlip: (name: string) => boolean): string | undefined {
  const names = [...new Set(candidates)];
  const respelt = names.filter((name) => lettersOf(name) === lettersOf(typed));
  const [match, rival] = respelt.length ? respelt : slipsFrom(typed, names, 1);
  if (match === undefined || rival !== undefined || match === typed) return undefined;
  // A name with another number or another single letter is another name.
  const labelsOf = (name: string): string => String(name.toLowerCase().match(/\d+|(?<![a-z])[a-z](?![a-z])/g));
  return respelt.length || (labelsOf(match) === labelsOf(typed) && isSlip(match)) ? match : undefined;
}

/** The choice that is safe to put in without asking, where nothing but the choices could have been meant. */
export function certainChoice(typed: string, choices: Iterable<string>): string | undefined {
  return onlyMatch(typed, choices, () => true);
}

/**
 * As `certainChoice`, for names that authors make up. Another letter, or one more at either end, makes another word, as
 * in `DATA` and `DATE`, or `OS` and `IOS`. So only a swap counts, or a letter more or less inside the name.
 */
export function certainMatch(typed: string, candidates: Iterable<string>): string | undefined {
  const sorted = (name: string): string => [...name.toLowerCase()].sort().join('');
  const endsOf = (name: string): string => `${name.at(0)}${name.at(-1)}`.toLowerCase();
  return onlyMatch(typed, candidates, (name) =>
    name.length === typed.length ? sorted(name) === sorted(typed) : endsOf(name) === endsOf(typed),
  );
}

/** As `certainChoice`, for one of the keys of a map, where the correction must not give a key twice. */
export function certainKey(typed: string, known: readonly string[], keys: readonly string[]): string | undefined {
  const meant = certainChoice(typed, known);
  const isRival = (key: string): boolean =>
    key === meant || (!known.includes(key) && certainChoice(key, known) === meant);
  return meant === undefined || keys.some((key) => key !== typed && isRival(key)) ? undefined : meant;
}

/** A "did you mean" line if a candidate is close, else `otherwise`. */
export function suggest(typed: string, candidates: Iterable<string>, otherwise: string): string {
  const names = [...candidates];
  // `claude` is not near `claude-code`, but it is how that name starts.
  const longer = names.filter((name) => name.toLowerCase().startsWith(`${typed.toLowerCase()}-`));
  const match = nearest(typed, names);
  const meant = match === undefined ? longer : [match];
  return meant.length ? `did you mean ${meant.map((name) => `\`${name}\``).join(' or ')}?` : otherwise;
}

/**
 * The edit that puts `meant` in place of a name, bare or in quotes as in YAML and JSON. There is none if the name is
 * written with escapes, or has an anchor through which other places share it.
 */
export function rename({ value, at }: Located<string>, meant: string | undefined): TextEdit[] | undefined {
  const { source, start, end } = at;
  if (meant === undefined || /["'\\\n]/.test(meant)) return undefined;
  if (/&\S+\s+$/.test(source.text.slice(Math.max(0, start - 80), start))) return undefined;
  const written = textOf(at);
  if (written === `"${value}"` || written === `'${value}'`)
    return [{ at: { source, start: start + 1, end: end - 1 }, text: meant }];
  const needsQuotes = !/^[\p{L}\p{N}_./$][\p{L}\p{N}_./$?-]*$/u.test(meant) || /^null$/i.test(meant);
  return written === value ? [{ at, text: needsQuotes ? `"${meant}"` : meant }] : undefined;
}

/** A problem's `help` and `fix` for a name that is none of the candidates. */
export function didYouMean(
  typed: Located<string>,
  candidates: Iterable<string>,
  otherwise: string,
): { help: string; fix: TextEdit[] | undefined } {
  const names = [...candidates];
  return { help: suggest(typed.value, names, otherwise), fix: rename(typed, certainMatch(typed.value, names)) };
}
