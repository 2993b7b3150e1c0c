// Finds what looks like a path in a text: in prose, code, links, globs and drawn trees.
import type { Range } from '../base/source-file.js';
import type { RepoFile } from '../loading/repo-file.js';

export interface NamedPath extends Range {
  /** With no closing `/`. Of a glob, it is the folder before the first wildcard. */
  readonly path: string;
  readonly isFolder: boolean;
}

/** Brackets belong to a path, as in `app/(shop)/[id]`, only where they enclose a whole name. */
const NAME = String.raw`(?:\([\w.-]+\)(?=/)|\[{1,2}[\w.-]+\]{1,2}(?=[/.])[\w.-]*|[\w.@+-]+)`;
const TOKEN = new RegExp(String.raw`(?<![\w./@+$~}>*\\-])/?${NAME}(?:/${NAME}){0,30}/?`, 'g');
const EXTENSION = /.\.[a-z][a-z\d]{0,6}$/;
/** What follows a name that is only the start of a pattern. */
const GOES_ON = /^(?:\*(?!\*(?![/\w]))|[{<$])/;
const TREE_ENTRY = /^([│| ]*)[├└|`+][─-]+ ([\w.@()[\]/-]+)/;

/** The author knows that the path is gone, or that it may not be there. */
const SAYS_ABSENT =
  /\b(?:removed|deleted|no longer|formerly|previously|used to|renamed|moved (?:from|to)|replaced (?:by|with)|generated|wrong|original|deprecated|legacy|old|if\b.{0,60}\b(?:exists?|present)|(?:not|never|\w+n't) (?:create|add|recreate|exist))\b/i;

/** On its line, and on the line before if a sentence runs on from there. */
function wordsBefore(text: string, { start }: Range): string {
  const [own = '', earlier = ''] = text
    .slice(Math.max(0, start - 120), start)
    .split('\n')
    .reverse();
  const runsOn = /[a-z,]$/.test(earlier) && !/^\s*[-*+|#\d│├└]/.test(own);
  return runsOn ? `${earlier.slice(-30)} ${own}` : own;
}

export function isSaidToBeAbsent(text: string, range: Range): boolean {
  const [after = ''] = text.slice(range.end, range.end + 80).split('\n');
  return SAYS_ABSENT.test(`${wordsBefore(text, range)}path${after}`.replace(/`[^`\s]*`|\S*\w\/\w\S*/g, ''));
}

export function isGivenAsExample(text: string, range: Range): boolean {
  const words = wordsBefore(text, range) + text.slice(range.start, range.end);
  return /example|\be\.g\.|\b(?:like|such as)\b/i.test(words) || /\(["']$/.test(wordsBefore(text, range));
}

/** The entries of trees drawn with `├──`, each with the folders above it. */
function drawnPaths({ text, outline }: RepoFile): NamedPath[] {
  return outline.codeBlocks.flatMap((block) => {
    const drawing = text.slice(block.start, block.end);
    if (!drawing.includes('─ ')) return [];
    let above: { readonly depth: number; readonly path: string }[] = [];
    return [...drawing.matchAll(/.+/g)].flatMap(({ 0: line, index }): NamedPath | [] => {
      const [entry, indent = '', name = ''] = TREE_ENTRY.exec(line) ?? [];
      const root = /^\s*\/?([\w.@/-]+)\/(?:\s|$)/.exec(line)?.[1];
      if (root) above = [{ depth: -1, path: root }];
      if (!entry) return [];
      above = above.filter(({ depth }) => depth < indent.length);
      const path = [above.at(-1)?.path, name.replace(/\/$/, '')].filter(Boolean).join('/');
      above.push({ depth: indent.length, path });
      const end = block.start + index + entry.length;
      if (GOES_ON.test(text.slice(end, end + 3))) return [];
      return { start: end - name.length, end, path, isFolder: !EXTENSION.test(name) };
    });
  });
}

function writtenPaths({ text }: RepoFile): NamedPath[] {
  const found: NamedPath[] = [];
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    if (!token.includes('/') && text[start - 1] !== '`') continue;
    const written = token.replace(/(?<=[\w/])\.+$/, '');
    const end = start + written.length;
    const isSpan = text[start - 1] === '`' && text[end] === '`';
    const isFile = EXTENSION.test(written);
    const isCutShort = !written.endsWith('/') && GOES_ON.test(text.slice(end, end + 3));
    const path = written.replace(/^@\/?|^\/|\/$/g, '');
    // `and/or` is no path. Without an extension or a closing `/`, one needs a code span or three names.
    const isPath = path.includes('/')
      ? isFile || isSpan || /^@\/|\/$/.test(written) || path.split('/').length > 2
      : (isFile && isSpan) || (written.endsWith('/') && /[`"' ]/.test(text[start - 1] ?? ''));
    if (isPath && !isCutShort && /\w/.test(path)) found.push({ start, end, path, isFolder: !isFile });
  }
  return found;
}

export function namedPathsIn(file: RepoFile): NamedPath[] {
  const drawn = file.text.includes('─ ') ? drawnPaths(file) : [];
  const ends = new Set(drawn.map(({ end }) => end));
  return [...drawn, ...writtenPaths(file).filter(({ end }) => !ends.has(end))];
}
