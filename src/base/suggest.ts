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

/** The candidate that `typed` was most likely meant to be, if any is close. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const wanted = typed.toLowerCase();
  const names = [...candidates];
  const mostEdits = Math.min(3, Math.max(1, Math.floor(typed.length / 3)));
  for (let edits = 0; edits <= mostEdits; edits++) {
    const match = names.find((name) => withinEdits(wanted, name.toLowerCase(), edits));
    if (match !== undefined) return match;
  }
  return undefined;
}

/** A "did you mean" line if a candidate is close, else `otherwise`. */
export function suggest(typed: string, candidates: Iterable<string>, otherwise: string): string {
  const match = nearest(typed, candidates);
  return match === undefined ? otherwise : `did you mean \`${match}\`?`;
}
