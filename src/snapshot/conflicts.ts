import { withoutSecrets } from '../base/secrets.js';

export function hasConflictMarkers(text: string): boolean {
  return /^<{7}(?: |\r?$)/m.test(text) && /^={7}\r?$/m.test(text) && /^>{7}(?: |\r?$)/m.test(text);
}

/** The text as each side of a git merge conflict has it: ours, then theirs. */
export function conflictSides(text: string): [string, string] {
  const ours: string[] = [];
  const theirs: string[] = [];
  const sidesAfter: Record<string, string[][]> = { '<': [ours], '|': [], '=': [theirs], '>': [ours, theirs] };
  let sides = [ours, theirs];
  for (const line of text.split('\n')) {
    const marker = /^([<|=>])\1{6}(?: |\r?$)/.exec(line)?.[1];
    if (marker) sides = sidesAfter[marker] ?? sides;
    else for (const side of sides) side.push(line);
  }
  return [ours.join('\n'), theirs.join('\n')];
}

/** The lines of a merged output that `content` lacks. A side of a conflict that `wasBuilt` holds no edit, so its lines do not count. */
export function linesLostInMerge(merged: string, content: string, wasBuilt: (text: string) => unknown): string[] {
  const sides = hasConflictMarkers(merged) ? conflictSides(merged) : [merged];
  const linesOf = (text: string): string[] => withoutSecrets(text).split(/\r?\n/);
  const generated = new Set([content, ...sides.filter(wasBuilt)].flatMap(linesOf));
  return [...new Set(sides.flatMap(linesOf))].filter((line) => line.trim() && !generated.has(line));
}
