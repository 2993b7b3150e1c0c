import { Document, isPair, isScalar, parse, Scalar, visit } from 'yaml';
import { groupBy } from '../../base/collections.js';
import { compareNaturally } from '../../base/order.js';
import { lineEndAt, lineStartAt, type Range, spliced, withEdits } from '../../base/source-file.js';
import { parseYaml } from '../../base/yaml/parse.js';
import { pairOf, type YamlNode, type YamlPair } from '../../base/yaml/tree.js';
import type { Data } from '../../targets/shared/reading.js';

type Entries = ReadonlyMap<string, unknown>;

export const USUAL_INDENT = 2;
const MAX_ONE_LINE_LIST = 96;
const MAX_ONE_LINE_TYPE = 80;

/** Whether a node is in the declaration of one of an agent's own placeholders. */
function isInPlaceholder(path: readonly unknown[]): boolean {
  const holder = path[4];
  return path.length > 6 && isPair(holder) && String(holder.key) === 'placeholders';
}

function fitsOnLine(node: object): boolean {
  return JSON.stringify(node).length <= MAX_ONE_LINE_TYPE;
}

export function entryText(name: string, entry: unknown, indent: number): string {
  // There may be hundreds of agents with a `source`, so their targets take one line, spaced as formatters do it.
  const isCompact = entry instanceof Object && 'source' in entry;
  const document = new Document({ [name]: entry }, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_key, map, path): void {
      const parent = path.at(-1);
      const isTargets = path.length > 3 && isPair(parent) && String(parent.key) === 'targets';
      map.flow = !map.items.length || (isCompact && isTargets) || (isInPlaceholder(path) && fitsOnLine(map));
    },
    Seq(_key, list, path): void {
      const isShort = list.items.every(isScalar) && list.items.join(', ').length <= MAX_ONE_LINE_LIST;
      list.flow = (!isCompact && isShort) || (isInPlaceholder(path) && fitsOnLine(list));
    },
    Scalar(_key, scalar): void {
      // Blank lines at the edge of a block scalar are hard to see and easy to lose. PyYAML refuses a bare `?` in braces.
      if (typeof scalar.value === 'string' && /^\s|\s\s$|^\w+\?$/.test(scalar.value)) scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ indent, lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: isCompact });
}

function blockText(entries: Entries, column: number, step: number, gap: string): string {
  const texts = [...entries].map(([name, entry]) => entryText(name, entry, step));
  return texts.join(gap).replace(/(?<![^\n])(?=[^\n])/g, ' '.repeat(column));
}

export function isFlowMap(text: string, node: YamlNode): boolean {
  return node.kind === 'map' && text[node.start] === '{';
}

/** New pairs go first, where no comment or trailing comma can be in the way. */
function withFlowPairs(text: string, map: YamlNode, pairs: Data): string {
  const isEmpty = map.kind === 'map' && !map.pairs.length;
  return spliced(
    text,
    { start: map.start + 1, end: map.start + 1 },
    JSON.stringify(pairs).slice(1, -1) + (isEmpty ? '' : ','),
  );
}

function columnOf(text: string, pair: YamlPair | undefined): number | undefined {
  return pair && /^ */.exec(text.slice(lineStartAt(text, pair.key.start), pair.key.start))?.[0].length;
}

/** The end of the last line before `limit` that is neither blank nor a comment at the top level. */
function endOfContent(text: string, limit: number): number {
  let end = limit;
  while (end > 0 && /^(?:#.*|\.\.\.)?\s*$/.test(text.slice(lineStartAt(text, end - 1), end)))
    end = lineStartAt(text, end - 1);
  return end;
}

/** Adds entries under a top-level key. The YAML is never written anew, so its comments and layout stay. */
export function withEntries(manifest: string, key: string, entries: Entries, gap: string): string {
  if (!entries.size) return manifest;
  const text = manifest && !manifest.endsWith('\n') ? `${manifest}\n` : manifest;
  const { root } = parseYaml(text);
  const pairs = root?.kind === 'map' ? root.pairs : [];
  const pair = pairOf(root, key);
  const first = pair?.value.kind === 'map' ? pair.value.pairs[0] : undefined;
  const added = Object.fromEntries(entries);
  if (pair && first && isFlowMap(text, pair.value)) return withFlowPairs(text, pair.value, added);
  if (root && isFlowMap(text, root)) {
    if (!pair) return withFlowPairs(text, root, { [key]: added });
    return spliced(text, pair.value, JSON.stringify(added));
  }

  const top = columnOf(text, pairs[0]) ?? 0;
  const column = columnOf(text, first) ?? top + USUAL_INDENT;
  const block = blockText(entries, column, Math.max(USUAL_INDENT, column - top), gap);
  if (!pair) {
    const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length;
    return spliced(text, { start: end, end }, `${text ? '\n' : ''}${' '.repeat(top)}${key}:\n${block}`);
  }
  if (!first) {
    const { start, end } = pair.value;
    const lineEnd = lineEndAt(text, end) + 1;
    const bare = start === end ? text.slice(0, lineEnd) : text.slice(0, start).trimEnd() + text.slice(end, lineEnd);
    return bare + block + text.slice(lineEnd);
  }
  const next = pairs.find((other) => other.key.start > pair.key.start);
  const end = endOfContent(text, next ? lineStartAt(text, next.key.start) : text.length);
  return spliced(text, { start: end, end }, gap + block);
}

/** Puts items in front of those of a top-level list, which may be absent or one value. */
export function withItemsFirst(manifest: string, key: string, items: readonly string[]): string {
  if (!items.length) return manifest;
  const text = manifest && !manifest.endsWith('\n') ? `${manifest}\n` : manifest;
  const { root } = parseYaml(text);
  const value = pairOf(root, key)?.value;
  const spelt = items.map((item) =>
    /^[A-Za-z_][\w./-]*$/.test(item) && parse(item) === item ? item : JSON.stringify(item),
  );
  const first = value?.kind === 'list' ? value.items[0] : undefined;
  if (value && first) {
    const lead = text[value.start] === '[' ? ', ' : `\n${text.slice(lineStartAt(text, first.start), first.start)}`;
    return spliced(text, { start: first.start, end: first.start }, spelt.join(lead) + lead);
  }
  const old = value?.kind === 'scalar' && value.value !== null ? [JSON.stringify(value.text)] : [];
  const list = `[${[...spelt, ...old].join(', ')}]`;
  if (value) return spliced(text, value, value.start === value.end ? ` ${list}` : list);
  if (root && isFlowMap(text, root)) return withFlowPairs(text, root, { [key]: items });
  const top = root?.kind === 'map' ? root.pairs[0] : undefined;
  const start = top ? lineStartAt(text, top.key.start) : text.length;
  return spliced(text, { start, end: start }, `${' '.repeat(columnOf(text, top) ?? 0)}${key}: ${list}\n`);
}

/** Puts each agent before the first whose name sorts after it, so that two branches seldom add theirs at one place. */
export function withSortedAgents(manifest: string, entries: Entries): string {
  const agents = pairOf(parseYaml(manifest).root, 'agents')?.value;
  const pairs = agents?.kind === 'map' && !isFlowMap(manifest, agents) ? agents.pairs : [];
  const sorted = [...entries].sort(([a], [b]) => compareNaturally(a, b));
  const byNext = groupBy(sorted, ([name]) => pairs.find(({ key }) => compareNaturally(key.text, name) > 0));
  const edits = pairs.flatMap((next) => {
    const column = columnOf(manifest, next) ?? USUAL_INDENT;
    // The comments above an entry stay with it.
    let start = lineStartAt(manifest, next.key.start);
    const comment = new RegExp(`^ {0,${column}}#`);
    while (comment.test(manifest.slice(lineStartAt(manifest, start - 1), start)))
      start = lineStartAt(manifest, start - 1);
    return { start, end: start, text: blockText(new Map(byNext.get(next)), column, column, '') };
  });
  return withEntries(withEdits(manifest, edits), 'agents', new Map(byNext.get(undefined)), '');
}

/** What to delete to take an entry out of a map. The comments around it stay. */
export function rangeOfEntry(text: string, map: YamlNode, { key, value }: YamlPair): Range {
  const end = key.end + text.slice(key.end, Math.max(key.end, value.end)).trimEnd().length;
  if (isFlowMap(text, map))
    return { start: key.start, end: end + (/^:?\s*,\s*|^:/.exec(text.slice(end))?.[0].length ?? 0) };
  // An alias has the place of what it names, so the entry is measured by its indent.
  const start = lineStartAt(text, key.start);
  const lines = new RegExp(
    `.*(?:\\n|$)(?:(?:[ \\t]*(?:#.*)?\\n)* {${key.start - start + 1},}[^\\s#].*(?:\\n|$))*`,
    'y',
  );
  lines.lastIndex = start;
  const after = start + (lines.exec(text)?.[0].length ?? 0);
  const hasGapAbove = text[start - 2] === '\n' || (map.kind === 'map' && map.pairs[0]?.key === key);
  return { start, end: after + Number(hasGapAbove && text[after] === '\n') };
}
