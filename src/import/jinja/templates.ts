import { basename, dirname, join } from 'node:path';
import { isInside, relativePath } from '../../base/files/paths.js';
import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { askOnce } from '../../base/memo.js';
import { type SourceFile, type Span, textOf } from '../../base/source-file.js';
import { type Fragment, nodesOf } from '../../compiler/model.js';
import { DEFAULT_JINJA, JINJA_FILE, parseFragment } from '../../compiler/syntax.js';
import type { Reader } from '../read/reader.js';

export interface Template {
  /** Absolute, as is `folder`. */
  readonly file: string;
  /** The folder of Jinja's loader, where the paths of includes start. */
  readonly folder: string;
  /** From `folder`. */
  readonly name: string;
  readonly fragment: Fragment;
}

export function stemOf({ file }: Template): string {
  return basename(file)
    .replace(JINJA_FILE, '')
    .replace(/\.(?:md|mdc|txt|xml|prompt|tmpl|tpl|template)$/i, '');
}

/** In code a tag is more likely an example, and after a backslash it is meant as text. */
export function firstTagInProse(body: Span): Span | undefined {
  const text = textOf(body);
  const tags = [...text.matchAll(/\{%[-+]?\s*(?:if|for|set|include|raw|macro|extends)\b/g)];
  const isCode = tags.length ? codeTest(text, outlineOf(text)) : () => false;
  const tag = tags.find(({ index }) => !isCode(index) && text[index - 1] !== '\\');
  return tag && { ...body, start: body.start + tag.index, end: body.start + tag.index + tag[0].length };
}

export function parsesAsJinja(source: SourceFile): boolean {
  return !parseFragment(source, askOnce, { jinja: DEFAULT_JINJA }).problems.length;
}

/** The Jinja templates of an import, and the files that they include. */
export class Templates {
  /** Those that were asked for. Each becomes an agent. */
  readonly wanted: Template[] = [];
  readonly #byRealPath = new Map<string, Template | undefined>();
  readonly #folders: readonly string[];
  readonly #reader: Reader;

  /** `folders` may be the loader's: those whose paths were given, and then the project's layers. */
  constructor(folders: readonly string[], reader: Reader) {
    this.#folders = folders;
    this.#reader = reader;
  }

  has(file: string): boolean {
    return this.#byRealPath.has(this.#reader.realPath(file));
  }

  #read(file: string, folder: string): Template | undefined {
    const realPath = this.#reader.realPath(file);
    if (this.#byRealPath.has(realPath)) return this.#byRealPath.get(realPath);
    const source = this.#reader.source(file);
    const fragment = source && parseFragment(source, askOnce, { jinja: DEFAULT_JINJA });
    const template = fragment && { file, folder, name: relativePath(folder, file), fragment };
    this.#byRealPath.set(realPath, template);
    if (template) for (const { path } of nodesOf(template.fragment.tree, 'include')) this.includedBy(template, path);
    return template;
  }

  includedBy({ folder }: Template, path: string): Template | undefined {
    const file = join(folder, path);
    return path && isInside(folder, file) && this.#reader.bytes(file) ? this.#read(file, folder) : undefined;
  }

  add(file: string): void {
    const template = this.#read(file, this.#folders.find((folder) => isInside(folder, file)) ?? dirname(file));
    if (template && !this.wanted.includes(template)) this.wanted.push(template);
  }
}
