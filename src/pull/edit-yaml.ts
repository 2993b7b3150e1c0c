import { Document, isCollection, isScalar, Scalar, visit } from 'yaml';
import { lineEndAt, lineStartAt, type Range, spliced } from '../base/source-file.js';
import { parseYaml } from '../base/yaml/parse.js';
import { pairOf, toData, type YamlNode, type YamlPair } from '../base/yaml/tree.js';
import { entryText, isFlowMap, USUAL_INDENT } from '../import/place/manifest-text.js';

// Only the pair that changes is written anew, so the comments and the layout around it stay.

export type Path = readonly string[];

function flowText(key: string, value: unknown): string {
  const document = new Document({ [key]: value }, { aliasDuplicateObjects: false });
  visit(document, (_key, node) => {
    if (isCollection(node)) node.flow = true;
    if (isScalar(node) && String(node.value).includes('\n')) node.type = Scalar.QUOTE_DOUBLE;
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false })
    .trim()
    .slice(1, -1);
}

/** A pair as it is typed in `map`, from its key on. */
function pairText(text: string, map: YamlNode, key: string, value: unknown): string {
  if (isFlowMap(text, map)) return flowText(key, value);
  return entryText(key, value, USUAL_INDENT)
    .trimEnd()
    .replace(/\n(?=.)/g, `\n${indentOf(text, map)}`);
}

function indentOf(text: string, map: YamlNode): string {
  return ' '.repeat(map.start - lineStartAt(text, map.start));
}

function rangeOf(text: string, { key, value }: YamlPair): Range {
  // An alias has the range of its anchor, which comes earlier.
  const alias = value.start < key.end && /^\s*:\s*\*[^\s,}]+/.exec(text.slice(key.end))?.[0];
  const typed = alias || text.slice(key.end, Math.max(value.end, text.indexOf(':', key.end) + 1)).trimEnd();
  return { start: key.start, end: key.end + typed.length };
}

function nested(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

function withPair(text: string, map: YamlNode, pairs: readonly YamlPair[], typed: string, before: Path): string {
  const isFlow = isFlowMap(text, map);
  const next = pairs.find(({ key }) => before.includes(key.text));
  const last = pairs.at(-1);
  const gap = isFlow ? ', ' : `\n${indentOf(text, map)}`;
  if (next) return spliced(text, { start: next.key.start, end: next.key.start }, typed + gap);
  if (!last) return spliced(text, map, `{ ${typed} }`);
  const { end } = rangeOf(text, last);
  const start = isFlow ? end : lineEndAt(text, end);
  return spliced(text, { start, end: start }, gap + typed);
}

/** `targets: [a, b]` is short for a map of those names with no options. */
function asMap(node: YamlNode): Record<string, unknown> {
  const names = node.kind === 'list' ? node.items : [node];
  return Object.fromEntries(names.flatMap((name) => (name.kind === 'scalar' && name.value ? [[name.text, {}]] : [])));
}

/** Sets the value at a path, and makes the maps that lead to it. A new key goes in front of the keys in `before`. */
export function setIn(text: string, path: Path, value: unknown, before: Path = []): string {
  let map = parseYaml(text).root;
  for (const [index, key] of path.entries()) {
    const rest = path.slice(index + 1);
    if (map?.kind !== 'map') return text + entryText(key, nested(rest, value), USUAL_INDENT);
    const pair = pairOf(map, key);
    if (!pair)
      return withPair(text, map, map.pairs, pairText(text, map, key, nested(rest, value)), rest.length ? [] : before);
    if (!rest.length || pair.value.kind !== 'map') {
      const whole = rest.length ? { ...asMap(pair.value), ...(nested(rest, value) as object) } : value;
      return spliced(text, rangeOf(text, pair), pairText(text, map, key, whole));
    }
    map = pair.value;
  }
  return text;
}

export function nodeAt(root: YamlNode | undefined, path: Path): YamlNode | undefined {
  return path.reduce((node: YamlNode | undefined, key) => pairOf(node, key)?.value, root);
}

/** Removes the pair at a path. A map that this empties is written as `{}`. */
export function removeIn(text: string, path: Path): string {
  const map = nodeAt(parseYaml(text).root, path.slice(0, -1));
  const pair = pairOf(map, path.at(-1) ?? '');
  if (map?.kind !== 'map' || !pair) return text;
  if (map.pairs.length === 1) return setIn(text, path.slice(0, -1), {});
  const range = rangeOf(text, pair);
  if (!isFlowMap(text, map))
    return spliced(text, { start: lineStartAt(text, range.start), end: lineEndAt(text, range.end) + 1 }, '');
  const index = map.pairs.indexOf(pair);
  const [previous, next] = [map.pairs[index - 1], map.pairs[index + 1]];
  if (next) return spliced(text, { start: range.start, end: next.key.start }, '');
  return spliced(text, { start: previous ? rangeOf(text, previous).end : range.start, end: range.end }, '');
}

/** The keys that lead to the value at a range. */
export function pathTo(node: YamlNode | undefined, range: Range): Path | undefined {
  for (const { key, value } of node?.kind === 'map' ? node.pairs : []) {
    const rest = value.start === range.start && value.end === range.end ? [] : pathTo(value, range);
    if (rest) return [key.text, ...rest];
  }
  return undefined;
}

export function dataAt(root: YamlNode | undefined, path: Path): unknown {
  const node = nodeAt(root, path);
  return node && toData(node);
}
