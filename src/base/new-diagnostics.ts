import { groupBy } from './collections.js';
import type { Diagnostic } from './diagnostic.js';

/** Lines move, so a diagnostic is known by its words and by the text that it points at. */
function keyOf({ code, file, message, excerpt }: Diagnostic): string {
  return JSON.stringify([code, file, message, excerpt?.text.slice(excerpt.start, excerpt.end)]);
}

/** Says of each diagnostic whether it is new since an earlier run. Each old one accounts for one that is like it. */
export function markNew(diagnostics: readonly Diagnostic[], old: readonly Diagnostic[]): Diagnostic[] {
  const unmatched = groupBy(old, keyOf);
  return diagnostics.map((diagnostic) => ({ ...diagnostic, isNew: !unmatched.get(keyOf(diagnostic))?.pop() }));
}
