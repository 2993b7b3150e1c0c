import { decode, normalizeLineEnds } from '../base/decode.js';
import { MAX_SOURCE_BYTES } from '../base/limits.js';
import { type Outline, outlineOf } from '../base/markdown/outline.js';
import { lineEndAt, type SourceFile } from '../base/source-file.js';
import { Field } from '../base/yaml/field.js';
import { parseYaml } from '../base/yaml/parse.js';
import { findFrontmatter, paddedYaml, parseLooseYaml } from '../compiler/syntax.js';

export interface Frontmatter {
  /** Read as the most forgiving runtimes read it. Absent if even they cannot. */
  readonly settings: Field | undefined;
  /** False if it is not YAML, as with `globs: *.ts` or a colon in a description. */
  readonly isYaml: boolean;
  readonly bodyStart: number;
}

function frontmatterOf(source: SourceFile): Frontmatter | undefined {
  const { text } = source;
  const block = findFrontmatter(text);
  if (block?.opener.start !== 0 || block.bodyStart === 'unclosed') return undefined;
  const yaml = paddedYaml(text, block);
  const strict = parseYaml(yaml);
  const root = strict.problems.length ? parseLooseYaml(yaml).root : strict.root;
  const bodyStart = Math.min(text.length, lineEndAt(text, block.yaml.end) + 1);
  return { settings: root && new Field(root, source), isYaml: !strict.problems.length, bodyStart };
}

/** A file as runtimes find it. Its paths are from the repository's top. */
export class RepoFile implements SourceFile {
  readonly path: string;
  /** With every link followed. */
  readonly realPath: string;
  readonly bytes: Uint8Array;
  readonly text: string;
  #frontmatter: { readonly value: Frontmatter | undefined } | undefined;
  #outline: Outline | undefined;
  #source: SourceFile | undefined;

  constructor(path: string, realPath: string, bytes: Uint8Array) {
    this.path = path;
    this.realPath = realPath;
    this.bytes = bytes;
    this.text = normalizeLineEnds(decode(bytes));
  }

  /** The file that someone would edit, and so where a finding belongs. */
  get source(): SourceFile {
    this.#source ??= { path: this.realPath, text: this.text };
    return this.#source;
  }

  get frontmatter(): Frontmatter | undefined {
    this.#frontmatter ??= { value: frontmatterOf(this.source) };
    return this.#frontmatter.value;
  }

  get outline(): Outline {
    this.#outline ??= outlineOf(this.text);
    return this.#outline;
  }

  get body(): string {
    return this.text.slice(this.frontmatter?.bodyStart ?? 0);
  }

  get hasByteOrderMark(): boolean {
    return this.bytes[0] === 0xef && this.bytes[1] === 0xbb;
  }

  /** Only the first 4 MiB of such a file were read. */
  get isHuge(): boolean {
    return this.bytes.length > MAX_SOURCE_BYTES;
  }

  setting(key: string): Field | undefined {
    return this.frontmatter?.settings?.get(key);
  }
}
