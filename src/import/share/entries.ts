// Writes the pairs that were found as few mirrors as it can.
import { Document, visit } from 'yaml';
import { groupBy } from '../../base/collections.js';
import { lineEndAt, lineStartAt, spliced } from '../../base/source-file.js';
import { parseYaml } from '../../base/yaml/parse.js';
import { pairOf } from '../../base/yaml/tree.js';
import { TARGETS } from '../../targets/index.js';
import { isFlowMap } from '../place/manifest-text.js';
import type { Pair } from './prove.js';
import { type Candidate, nameKeyOf, placeKeyOf } from './twins.js';

/** As the manifest has it. */
export interface MirrorEntry {
  readonly from: string | readonly string[];
  readonly targets: readonly string[] | Readonly<Record<string, { readonly path?: string | readonly string[] }>>;
}

function oneOrAll(items: readonly string[]): string | readonly string[] {
  return items.length === 1 ? (items[0] ?? '') : items;
}

function pathOfCopy({ source, copy }: Pair, hasOneHome: boolean): string {
  if (nameKeyOf(source) !== nameKeyOf(copy)) return copy.path;
  return (hasOneHome ? copy.home : '**/') + copy.pattern;
}

function targetsOf(pairs: readonly Pair[], hasOneHome: boolean): MirrorEntry['targets'] {
  const entries = [...groupBy(pairs, ({ copy }) => copy.target)].map(([target, own]) => {
    const paths = own.map((pair) => pathOfCopy(pair, hasOneHome)).sort();
    const usual = (hasOneHome ? (own[0]?.source.home ?? '') : '**/') + TARGETS.get(target)?.defaultPath('*');
    return [target, paths.join() === usual ? {} : { path: oneOrAll(paths) }] as const;
  });
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.some(([, options]) => 'path' in options)
    ? Object.fromEntries(entries)
    : entries.map(([target]) => target);
}

/** A glob takes in new files too, so it is written only where most files are copied. */
function fromOf(sources: readonly Candidate[], matchesOf: (glob: string) => readonly string[]): MirrorEntry['from'] {
  const [first] = sources;
  const paths = sources.map(({ path }) => path);
  if (!first || (first.isInstructions && sources.length === 1)) return oneOrAll(paths);
  const hasSubfolders = sources.some(({ name }) => name.includes('/'));
  const glob = hasSubfolders ? placeKeyOf(first).replace('*', '**/*') : placeKeyOf(first);
  const matches = matchesOf(glob);
  const others = matches.filter((path) => !paths.includes(path));
  const fits = others.length < paths.length && paths.every((path) => matches.includes(path));
  return oneOrAll(fits ? [glob, ...others.map((path) => `!${path}`)] : paths);
}

export function entriesFor(pairs: readonly Pair[], matchesOf: (glob: string) => readonly string[]): MirrorEntry[] {
  const alike = groupBy([...groupBy(pairs, ({ source }) => source)], ([source, own]) =>
    JSON.stringify([placeKeyOf(source), targetsOf(own, false)]),
  );
  return [...alike.values()].flatMap((group) => {
    const sources = group.map(([source]) => source);
    const [source, own = []] = group[0] ?? [];
    if (!source) return [];
    const isRenamed = own.some(({ copy }) => nameKeyOf(copy) !== nameKeyOf(source));
    const from = isRenamed ? source.path : fromOf(sources, matchesOf);
    return { from, targets: targetsOf(own, !source.isInstructions || sources.length === 1) };
  });
}

const LONGEST_LINE = 110;

function yamlOf(entry: MirrorEntry, isOneLine: boolean): string {
  const document = new Document(entry, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, path): void {
      node.flow = isOneLine || (path.length > 1 && node !== document.get('from'));
    },
  });
  return document
    .toString({ lineWidth: 0 })
    .trimEnd()
    .replace(/\[ (.*?) \]/g, '[$1]');
}

function itemOf(entry: MirrorEntry, indent: string): string {
  const line = yamlOf(entry, true);
  return `${indent}- ${(line.length > LONGEST_LINE ? yamlOf(entry, false) : line).replaceAll('\n', `\n${indent}  `)}\n`;
}

/** Adds to the manifest's `mirrors`. Its comments and layout stay. Nothing if it is written in a way that has no room. */
export function withMirrors(manifest: string, entries: readonly MirrorEntry[]): string | undefined {
  const text = manifest && !manifest.endsWith('\n') ? `${manifest}\n` : manifest;
  const { root } = parseYaml(text);
  const pair = pairOf(root, 'mirrors');
  const inLine = entries.map((entry) => `${JSON.stringify(entry)}, `).join('');
  const insert = (start: number, added: string): string => spliced(text, { start, end: start }, added);
  if (!pair) {
    if (root && isFlowMap(text, root)) return insert(root.start + 1, `"mirrors": [${inLine.slice(0, -2)}], `);
    return `${text}\nmirrors:\n${entries.map((entry) => itemOf(entry, '  ')).join('')}`;
  }
  const { value, key } = pair;
  if (text[value.start] === '[') return insert(value.start + 1, inLine);
  if (value.kind !== 'list' && value.start !== value.end) return undefined;
  const indent = value.kind === 'list' ? text.slice(lineStartAt(text, value.start), value.start) : '  ';
  return insert(lineEndAt(text, key.end) + 1, entries.map((entry) => itemOf(entry, indent)).join(''));
}
