import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  type ParsedNode,
  parseDocument,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { MAX_NESTING } from '../../source/limits.js';
import { lineEndAt, lineStartAt, type Range } from '../../source/source-file.js';
import type { Flaw, ParsedYaml, YamlNode, YamlPair, YamlScalar } from './tree.js';

/** In values, with 16 characters of text counting as one: how much aliases may add to a document. */
const MAX_ALIASED_SIZE = 200_000;
/** The YAML parser needs about a kilobyte of memory for each value. */
const MAX_PUNCTUATION = 200_000;
const BARE_PLACEHOLDER = /^\{\{[^{}\n]*\}\}$/;
const NEEDS_QUOTES = /^\s*(?:- +)?(?:[\w.-]+: +)?(?:\{\{|[*@`%])|^\s*(?:- +)?[\w.-]+: +[^"'[{].*: /;
const ENTRY_WITHOUT_PATH_KEY = /^ *- +([^\s:]+\.\w+) *\n +\w+:/;

function rangeOf(node: ParsedNode): Range {
  return { start: node.range[0], end: node.range[1] };
}

function emptyAt(offset: number): YamlScalar {
  return { kind: 'scalar', value: null, text: '', start: offset, end: offset };
}

class TreeBuilder {
  readonly flaws: Flaw[] = [];
  readonly #text: string;
  readonly #anchors = new Map<
    string,
    { readonly node: YamlNode; readonly size: number; readonly height: number } | 'open'
  >();
  #size = 0;
  #aliasedSize = 0;
  #deepest = 0;

  constructor(text: string) {
    this.#text = text;
  }

  build(node: ParsedNode, depth: number): YamlNode {
    if (isAlias(node)) return this.#alias(node, depth);
    if (depth > MAX_NESTING) return this.#tooDeep(node);
    if (node.tag?.startsWith('!')) {
      const start = Math.max(0, this.#text.lastIndexOf(node.tag, node.range[0]));
      const help = `put it in quotes; to negate a flag, write \`unless: ${node.tag.slice(1)}\``;
      this.flaws.push({ start, end: start + node.tag.length, message: `YAML reads \`${node.tag}\` as a tag`, help });
    }
    const sizeBefore = this.#size++;
    const deepestBefore = this.#deepest;
    this.#deepest = depth;
    if (node.anchor) this.#anchors.set(node.anchor, 'open');
    const built = this.#content(node, depth);
    if (built.kind === 'scalar') this.#size += built.text.length >> 4;
    if (node.anchor) {
      this.#anchors.set(node.anchor, { node: built, size: this.#size - sizeBefore, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return built;
  }

  #content(node: Exclude<ParsedNode, Alias>, depth: number): YamlNode {
    const range = rangeOf(node);
    if (isScalar(node)) {
      const { value, source } = node;
      const isPlain = value === null || typeof value === 'boolean' || Number.isFinite(value);
      return { kind: 'scalar', value: isPlain ? (value as number | boolean | null) : source, text: source, ...range };
    }
    if (!isMap(node)) {
      return { kind: 'list', items: node.items.map((item) => this.build(item, depth + 1)), ...range };
    }
    // To YAML `{{NAME}}` is a map inside a map. To its author it is a placeholder.
    const typed = node.flow ? this.#text.slice(range.start, range.end) : '';
    if (BARE_PLACEHOLDER.test(typed)) return { kind: 'scalar', value: typed, text: typed, ...range };
    return { kind: 'map', pairs: this.#pairs(node, depth), ...range };
  }

  #pairs(map: YAMLMap.Parsed, depth: number): YamlPair[] {
    const pairs = new Map<string, YamlPair>();
    const ownKeys = new Set<string>();
    for (const item of map.items) {
      const key = item.key ? this.build(item.key, depth + 1) : emptyAt(map.range[0]);
      const value = item.value ? this.build(item.value, depth + 1) : emptyAt(key.end);
      const { start, end } = key;
      if (key.kind !== 'scalar' || key.text === '__proto__') {
        this.flaws.push({ start, end, message: 'this cannot be a key', help: 'use a plain name' });
      } else if (key.text === '<<') {
        for (const merged of value.kind === 'list' ? value.items : [value]) {
          if (merged.kind !== 'map') this.flaws.push({ start, end, message: '`<<` merges a map or a list of maps' });
          else for (const pair of merged.pairs) if (!pairs.has(pair.key.text)) pairs.set(pair.key.text, pair);
        }
      } else if (ownKeys.has(key.text)) {
        this.flaws.push({ start, end, message: `the key \`${key.text}\` appears twice`, help: 'remove or rename one' });
      } else {
        ownKeys.add(key.text);
        pairs.set(key.text, { key, value });
      }
    }
    return [...pairs.values()];
  }

  #alias(node: Alias.Parsed, depth: number): YamlNode {
    const target = this.#anchors.get(node.source);
    const typed = `*${node.source}`;
    if (target === 'open') return this.#refuse(node, { message: `the alias \`${typed}\` is inside its own anchor` });
    if (!target) {
      const message = `YAML reads \`${typed}\` as an alias, and there is no such anchor`;
      return this.#refuse(node, { message, help: `a glob that starts with \`*\` needs quotes: "${typed}"` });
    }
    if (depth + target.height > MAX_NESTING) return this.#tooDeep(node);
    this.#deepest = Math.max(this.#deepest, depth + target.height);
    this.#size += target.size;
    this.#aliasedSize += target.size;
    if (this.#aliasedSize <= MAX_ALIASED_SIZE) return target.node;
    return this.#refuse(node, { code: 'limit-exceeded', message: 'aliases make this document too large' });
  }

  #tooDeep(node: ParsedNode): YamlNode {
    return this.#refuse(node, { code: 'limit-exceeded', message: `YAML is nested over ${MAX_NESTING} deep` });
  }

  #refuse(node: ParsedNode, flaw: Omit<Flaw, keyof Range>): YamlNode {
    if (!flaw.code || !this.flaws.some(({ code }) => code)) this.flaws.push({ ...flaw, ...rangeOf(node) });
    return emptyAt(node.range[0]);
  }
}

function describeSyntaxError(error: YAMLError, text: string): Flaw {
  const start = Math.min(error.pos[0], text.length);
  const range = { start, end: Math.max(start, Math.min(error.pos[1], lineEndAt(text, start))) };
  if (error.code === 'RESOURCE_EXHAUSTION') {
    return { ...range, code: 'limit-exceeded', message: `YAML is nested over ${MAX_NESTING} deep` };
  }
  if (error.code === 'TAB_AS_INDENT') {
    return { ...range, message: 'YAML does not allow a tab as indentation', help: 'indent with spaces' };
  }
  if (error.code === 'MULTIPLE_DOCS') {
    return { ...range, message: 'a second YAML document starts here', help: 'remove the `---` line' };
  }
  const line = text.slice(lineStartAt(text, start), lineEndAt(text, start)).slice(0, 500);
  if (line.startsWith('```')) return { ...range, message: 'a Markdown fence is not YAML', help: 'remove this line' };
  if (/(?:^ *|:|^ *-)\u00a0/.test(line)) {
    return { ...range, message: 'YAML does not take a no-break space (U+00A0) for a space', help: 'type it again' };
  }
  const path = ENTRY_WITHOUT_PATH_KEY.exec(text.slice(lineStartAt(text, start), start + 500))?.[1];
  if (path)
    return { ...range, message: 'an entry with settings needs the key `path`', help: `write \`- path: ${path}\`` };
  const help = NEEDS_QUOTES.test(line) ? 'put the value in quotes' : undefined;
  return { ...range, message: `invalid YAML: ${error.message}`, help };
}

/** One slip makes the parser complain of the following lines too: keep the first of each run. */
function withoutEchoes(errors: readonly YAMLError[], text: string): YAMLError[] {
  let echoesUntil = -1;
  return errors
    .slice(0, 200)
    .sort((a, b) => a.pos[0] - b.pos[0])
    .filter(({ pos: [start] }) => {
      const isFirst = start > echoesUntil;
      echoesUntil = lineEndAt(text, lineEndAt(text, start) + 1);
      return isFirst;
    });
}

export function parseYaml(text: string): ParsedYaml {
  if (text.length > MAX_PUNCTUATION && text.split(/[\n,[{]|[-?:] /, MAX_PUNCTUATION + 1).length > MAX_PUNCTUATION) {
    return { flaws: [{ start: 0, end: 0, code: 'limit-exceeded', message: 'this YAML holds too many values' }] };
  }
  // The library's own test for repeated keys is quadratic.
  const options = { uniqueKeys: false, prettyErrors: false, merge: false, schema: 'core', resolveKnownTags: false };
  const { errors, contents } = parseDocument(text, options);
  if (errors.length) return { flaws: withoutEchoes(errors, text).map((error) => describeSyntaxError(error, text)) };
  const builder = new TreeBuilder(text);
  const root = contents ? builder.build(contents, 0) : emptyAt(0);
  return builder.flaws.length ? { flaws: builder.flaws } : { root, flaws: [] };
}
