import { parseBoolean } from '../../base/yaml/field.js';
import { pairOf, type YamlNode, type YamlPair } from '../../base/yaml/tree.js';

/** Whether one text can match both patterns, in which `*` is any text and `?` any character. */
function shareMatch(a: string, b: string): boolean {
  // Each row says, for each length of b's start, whether it can match the same text as the start of a read so far.
  let above: boolean[] = [];
  for (let i = 0; i <= a.length; i++) {
    const row = [i === 0];
    for (let j = 0; j <= b.length; j++) {
      const [x, y] = [a[i - 1], b[j - 1]];
      const agree = x === y || x === '?' || y === '?' || x === '*' || y === '*';
      row[j] ||= Boolean((agree && above[j - 1]) || ((x === '*' || y === '*') && (above[j] || row[j - 1])));
    }
    above = row;
  }
  return above[b.length] === true;
}

/** `git *` matches a bare `git` too. */
function spellingsOf(pattern: string): string[] {
  return pattern.endsWith(' *') ? [pattern, pattern.slice(0, -2)] : [pattern];
}

function orderMatters(a: YamlPair, b: YamlPair): boolean {
  if (a.value.kind === 'scalar' && b.value.kind === 'scalar' && a.value.text === b.value.text) return false;
  return spellingsOf(a.key.text).some((one) => spellingsOf(b.key.text).some((other) => shareMatch(one, other)));
}

function denies(node: YamlNode | undefined): boolean {
  if (node?.kind === 'map') return node.pairs.some(({ value }) => denies(value));
  return node?.kind === 'scalar' && (node.text === 'deny' || parseBoolean(node.text) === false);
}

/**
 * For rules of which the last match wins. A merge leaves a restated rule in its parent's place, which can undo the
 * child's order. So a child's rule moves up before any that it was written before and competes with.
 * Rules only move up, and an inherited deny never does, so no move can cancel one.
 */
export function inChildOrder(merged: YamlNode, parent: YamlNode | undefined, child: YamlNode | undefined): YamlNode {
  if (merged.kind !== 'map' || parent?.kind !== 'map' || child?.kind !== 'map') return merged;
  const pairs = merged.pairs.map(({ key, value }) => ({
    key,
    value: inChildOrder(value, pairOf(parent, key.text)?.value, pairOf(child, key.text)?.value),
  }));
  const writtenLater = new Set<YamlPair>();
  for (const { key } of child.pairs.toReversed()) {
    const from = pairs.findIndex((pair) => pair.key.text === key.text);
    const rule = pairs[from];
    if (!rule) continue;
    const to = pairs.slice(0, from).findIndex((other) => writtenLater.has(other) && orderMatters(rule, other));
    const isInheritedDeny = denies(rule.value) && denies(pairOf(parent, key.text)?.value);
    if (to !== -1 && !isInheritedDeny) pairs.splice(to, 0, ...pairs.splice(from, 1));
    writtenLater.add(rule);
  }
  return { ...merged, pairs };
}
