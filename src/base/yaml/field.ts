import type { Located, Range, SourceFile, Span } from '../source-file.js';
import { pairOf, toData, type YamlNode, type YamlScalar } from './tree.js';

const BOOLEAN_WORDS = /^(?:(true|yes|on)|false|no|off)$/i;

export function parseBoolean(text: string): boolean | undefined {
  const match = BOOLEAN_WORDS.exec(text);
  return match ? match[1] !== undefined : undefined;
}

/** A place in validated YAML, which knows where it was written. */
export class Field {
  readonly node: YamlNode;
  readonly #source: SourceFile;
  readonly #key: YamlScalar | undefined;

  constructor(node: YamlNode, source: SourceFile, key?: YamlScalar) {
    this.node = node;
    this.#source = source;
    this.#key = key;
  }

  get at(): Span {
    return { source: this.#source, start: this.node.start, end: this.node.end };
  }

  get key(): string {
    return this.#key?.text ?? '';
  }

  get keyAt(): Span {
    return this.#key ? { source: this.#source, start: this.#key.start, end: this.#key.end } : this.at;
  }

  get isNull(): boolean {
    return this.node.kind === 'scalar' && this.node.value === null;
  }

  get isMap(): boolean {
    return this.node.kind === 'map';
  }

  get text(): string {
    return this.node.kind === 'scalar' ? this.node.text : '';
  }

  get located(): Located<string> {
    return { value: this.text, at: this.at };
  }

  get path(): Located<string> {
    return { value: this.text.replaceAll('\\', '/'), at: this.at };
  }

  get number(): number {
    return Number(this.data);
  }

  get boolean(): boolean {
    return parseBoolean(this.text) === true;
  }

  /** `false`, `no`, `off`, `0` or `null`, without quotes. */
  get isFalsy(): boolean {
    if (this.node.kind !== 'scalar' || /["'|>]/.test(this.#source.text.charAt(this.node.start))) return false;
    return !this.node.value || parseBoolean(this.text) === false;
  }

  get data(): unknown {
    return toData(this.node);
  }

  /** One value stands for a list of one. */
  get items(): Field[] {
    if (this.node.kind === 'list') return this.node.items.map((item) => new Field(item, this.#source));
    return this.isNull ? [] : [this];
  }

  get entries(): Field[] {
    return this.node.kind === 'map' ? this.node.pairs.map(({ key, value }) => new Field(value, this.#source, key)) : [];
  }

  /** A key whose value is null counts as absent. */
  get(key: string): Field | undefined {
    const pair = pairOf(this.node, key);
    const field = pair && new Field(pair.value, this.#source, pair.key);
    return field?.isNull ? undefined : field;
  }

  itemsOf(key: string): Field[] {
    return this.get(key)?.items ?? [];
  }

  entriesOf(key: string): Field[] {
    return this.get(key)?.entries ?? [];
  }

  withNode(node: YamlNode): Field {
    return new Field(node, this.#source, this.#key);
  }
}

function nodeOf(data: unknown, range: Range): YamlNode {
  if (Array.isArray(data)) return { kind: 'list', items: data.map((item) => nodeOf(item, range)), ...range };
  const scalar = (value: YamlScalar['value']): YamlScalar => ({ kind: 'scalar', value, text: `${value}`, ...range });
  if (typeof data !== 'object' || !data) return scalar(data as YamlScalar['value']);
  const pairs = Object.entries(data).map(([key, value]) => ({ key: scalar(key), value: nodeOf(value, range) }));
  return { kind: 'map', pairs, ...range };
}

/** Plain data as if all of it were written at one place. */
export function fieldOf(data: unknown, { source, start, end }: Span): Field {
  return new Field(nodeOf(data, { start, end }), source);
}
