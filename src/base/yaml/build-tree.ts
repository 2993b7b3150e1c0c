import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { MAX_NESTING } from '../limits.js';
import type { Range } from '../source-file.js';
import type { PlainRun } from './plain-runs.js';
import type { YamlNode, YamlPair, YamlProblem, YamlScalar } from './tree.js';

/** In values, with 16 characters of text counting as one: how much aliases may add to a document. */
const MAX_ALIASED_SIZE = 200_000;
/** Prettier writes it `{ { NAME } }`. */
const BARE_PLACEHOLDER = /^\{\{[^{}\n]*\}\}$|^\{\s+\{\s*(\w+)\s*\},?\s+\}$/;

function rangeOf(node: ParsedNode): Range {
  return { start: node.range[0], end: node.range[1] };
}

export function emptyAt(offset: number): YamlScalar {
  return { kind: 'scalar', value: null, text: '', start: offset, end: offset };
}

/** Turns the library's nodes into plain data, with aliases and merge keys resolved. */
export class TreeBuilder {
  readonly problems: YamlProblem[] = [];
  readonly #text: string;
  readonly #runs: Map<number, PlainRun>;
  readonly #anchors = new Map<
    string,
    { readonly node: YamlNode; readonly size: number; readonly height: number } | 'open'
  >();
  #size = 0;
  #aliasedSize = 0;
  #deepest = 0;

  /** Each of `runs` is deleted when it is found in its place. */
  constructor(text: string, runs: Map<number, PlainRun>) {
    this.#text = text;
    this.#runs = runs;
  }

  build(node: ParsedNode, depth: number): YamlNode {
    if (isAlias(node)) return this.#alias(node, depth);
    if (depth > MAX_NESTING) return this.#tooDeep(node);
    if (node.tag?.startsWith('!')) {
      const start = Math.max(0, this.#text.lastIndexOf(node.tag, node.range[0]));
      const help = `put it in quotes; to negate a flag, write \`unless: ${node.tag.slice(1)}\``;
      this.problems.push({ start, end: start + node.tag.length, message: `YAML reads \`${node.tag}\` as a tag`, help });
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
    if (!isMap(node)) return { kind: 'list', items: this.#items(node, depth), ...range };
    // To YAML `{{NAME}}` is a map inside a map. To its author it is a placeholder.
    const typed = node.flow ? this.#text.slice(range.start, range.end) : '';
    const bare = BARE_PLACEHOLDER.exec(typed);
    const text = bare?.[1] ? `{{${bare[1]}}}` : typed;
    if (bare) return { kind: 'scalar', value: text, text, ...range };
    return { kind: 'map', pairs: this.#pairs(node, depth), ...range };
  }

  #items(list: YAMLSeq.Parsed, depth: number): YamlNode[] {
    return list.items.flatMap((item) => {
      const sizeBefore = this.#size;
      const built = this.build(item, depth + 1);
      const run = isScalar(item) && !item.tag && !item.anchor ? this.#runs.get(built.start) : undefined;
      if (run?.end !== built.end || run.isFlow !== Boolean(list.flow)) return built;
      this.#runs.delete(built.start);
      this.#size = run.items.reduce((size, { text }) => size + 1 + (text.length >> 4), sizeBefore);
      return run.items;
    });
  }

  #pairs(map: YAMLMap.Parsed, depth: number): YamlPair[] {
    const pairs = new Map<string, YamlPair>();
    const ownKeys = new Set<string>();
    for (const item of map.items) {
      const key = item.key ? this.build(item.key, depth + 1) : emptyAt(map.range[0]);
      const value = item.value ? this.build(item.value, depth + 1) : emptyAt(key.end);
      const { start, end } = key;
      if (key.kind !== 'scalar' || key.text === '__proto__') {
        this.problems.push({ start, end, message: 'this cannot be a key', help: 'use a plain name' });
      } else if (key.text === '<<') {
        for (const merged of value.kind === 'list' ? value.items : [value]) {
          if (merged.kind !== 'map') this.problems.push({ start, end, message: '`<<` merges a map or a list of maps' });
          else for (const pair of merged.pairs) if (!pairs.has(pair.key.text)) pairs.set(pair.key.text, pair);
        }
      } else if (ownKeys.has(key.text)) {
        this.problems.push({
          start,
          end,
          message: `the key \`${key.text}\` appears twice`,
          help: 'remove or rename one',
        });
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

  #refuse(node: ParsedNode, problem: Omit<YamlProblem, keyof Range>): YamlNode {
    if (!problem.code || !this.problems.some(({ code }) => code)) this.problems.push({ ...problem, ...rangeOf(node) });
    return emptyAt(node.range[0]);
  }
}
