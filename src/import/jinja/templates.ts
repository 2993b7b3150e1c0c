import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Problem } from '../../base/diagnostic.js';
import { isInside } from '../../base/files/paths.js';
import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { type Span, textOf } from '../../base/source-file.js';
import { type Original, spanFrom } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import { type Include, KNOWN_TAG, type Piece, parseTemplate } from './parse.js';

export const JINJA_FILE: RegExp = /\.(?:j2|jinja2?)$/i;

export interface Template {
  /** Absolute. */
  readonly file: string;
  readonly body: Span;
  readonly pieces: readonly Piece[];
  readonly includes: Map<Include, Template>;
  /** Whether its own path was given. */
  isNamed: boolean;
  /** What the frontmatter of a plain prompt says. */
  about?: Pick<Original, 'name' | 'description'>;
}

export function stemOf({ file }: Template): string {
  return basename(file)
    .replace(JINJA_FILE, '')
    .replace(/\.(?:md|mdc|txt|xml)$/i, '');
}

/** A template and all that it includes, at any depth. */
export function withIncluded(template: Template): Set<Template> {
  const all = new Set([template]);
  for (const { includes } of all) for (const included of includes.values()) all.add(included);
  return all;
}

/** In code a tag is more likely an example, and after a backslash it is meant as text. */
export function firstTagInProse(body: Span): Span | undefined {
  const text = textOf(body);
  const tags = [...text.matchAll(KNOWN_TAG)];
  const isCode = tags.length ? codeTest(text, outlineOf(text)) : () => false;
  const tag = tags.find(({ index }) => !isCode(index) && text[index - 1] !== '\\');
  return tag && { ...body, start: body.start + tag.index, end: body.start + tag.index + tag[0].length };
}

/** The Jinja templates of an import, with the files that they include. */
export class Templates {
  readonly #byRealPath = new Map<string, Template>();
  readonly #folders: readonly string[];
  readonly #trimsBlocks: boolean;
  readonly #reader: Reader;

  /** `folders` are the ones whose paths were given. */
  constructor(folders: readonly string[], trimsBlocks: boolean, reader: Reader) {
    this.#folders = folders;
    this.#trimsBlocks = trimsBlocks;
    this.#reader = reader;
  }

  get all(): Template[] {
    return [...this.#byRealPath.values()];
  }

  get(file: string): Template | undefined {
    return this.#byRealPath.get(this.#reader.realPath(file));
  }

  /** A path starts at the folder of Jinja's loader, which is not known. So the likely ones are tried. */
  #locate(path: string, from: string, loaderFolder: string): string | undefined {
    if (isAbsolute(path) || path.split(/[\\/]/).includes('..')) return undefined;
    const project = this.#reader.files.host.folder;
    const folders = [loaderFolder, dirname(from)];
    for (let folder = dirname(from); folder !== project && isInside(project, folder); folder = dirname(folder))
      folders.push(dirname(folder));
    return folders.map((folder) => join(folder, path)).find((file) => this.#reader.bytes(file));
  }

  #add(file: string, body: Span, loaderFolder: string, isPlain: boolean): Template | undefined {
    const problems: Problem[] = [];
    const pieces = parseTemplate(body, this.#trimsBlocks, (problem) => problems.push(problem));
    const found = pieces.flatMap((piece) => {
      if (piece.kind !== 'include') return [];
      const included = this.#locate(piece.path, file, loaderFolder);
      if (included) return { piece, included };
      const help = "write its path from the folder of Jinja's loader, without `..`, and import that folder";
      problems.push({ code: 'import-invalid', at: piece.at, message: `there is no template \`${piece.path}\``, help });
      return [];
    });
    const asText = ({ message, ...problem }: Problem): Problem => ({
      ...problem,
      code: 'import-incomplete',
      message: `${message}, so this file's tags are imported as plain text`,
    });
    for (const problem of problems) this.#reader.report(isPlain ? asText(problem) : problem);
    if (isPlain && problems.length) return undefined;

    const template: Template = { file, body, pieces, includes: new Map(), isNamed: false };
    this.#byRealPath.set(this.#reader.realPath(file), template);
    for (const { piece, included } of found) {
      const other = this.#read(included, loaderFolder);
      if (other) template.includes.set(piece, other);
    }
    return template;
  }

  #read(file: string, loaderFolder: string): Template | undefined {
    const source = this.#reader.source(file);
    return this.get(file) ?? (source && this.#add(file, spanFrom(source, 0), loaderFolder, false));
  }

  #loaderFolderFor(file: string): string {
    return this.#folders.find((folder) => isInside(folder, file)) ?? dirname(file);
  }

  addFile(file: string, isNamed: boolean): void {
    const template = this.#read(file, this.#loaderFolderFor(file));
    if (template && isNamed) template.isNamed = true;
  }

  /** Takes a plain prompt if another template includes it, or if it has tags that can all become logic. */
  takePlain({ file, name, description }: Original, body: Span): boolean {
    const template =
      this.get(file) ?? (firstTagInProse(body) && this.#add(file, body, this.#loaderFolderFor(file), true));
    if (template) Object.assign(template, { isNamed: true, about: { name, description } });
    return template !== undefined;
  }
}
