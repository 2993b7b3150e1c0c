import { posix } from 'node:path';
import type { InlineReader, PathMention } from '../../base/markdown/links.js';
import { lineStartAt } from '../../base/source-file.js';
import { runsImports, SKILL_FILE } from '../../targets/shared/file-names.js';

export interface Mention extends PathMention {
  readonly kind: 'link' | 'cursorLink' | 'import' | 'sideFile' | 'code';
  /** A side file in a code span that starts a list item, or that the model is told to read. */
  readonly isListed?: boolean;
  /** An import that the runtime itself follows, from the file's own folder alone. */
  readonly isRunAsImport?: boolean;
}

const IMPORT = /(?<=(?:^|\s)@)(?:\.{1,2}\/[\w./-]*\.\w+|[\w.][\w./-]*\.mdc?)(?![\w/-]|\.\w)/g;
/** Cursor writes a link's path from the top of the repository. */
const CURSOR_LINK = /(?<=\]\(mdc:)(?!https?:)(?:[^\s()#]|\([^\s()]*\))+/g;
const IN_CODE = /(?<=`)[\w.@-]+(?:\/[\w.@-]+)+\.\w+(?=`)/g;
/** The folders that the Agent Skills format gives to a skill's side files. */
const SIDE_FILE = /(?<=^|[\s(*])(?:\.\/)?(?:references|scripts|assets)\/[\w./-]*\w\.\w+(?![\w/*{<-])/g;
const LISTED_SIDE_FILE =
  /(?:^[ \t]*[-*+] +|\b(?:see|read|load|open|consult|follow|run|use|refer to|copy|from):? +)\**`(?:\.\/)?(?:references|scripts|assets)\/[^`]*$/i;
const NEARBY = 500;
const MAY_BE_ABSENT = /\bif\b.{0,120}\b(?:exists|present)\b|\bexample:|node_modules\//is;
/** A template's blank, a variable or a glob. */
const IS_PATTERN = /[{}<>$*[\]|…]|\.{3}|(?:^|\/)path\/to\//;

/** The links that pass `isWanted`, and all else that looks like a path in the file at `outputPath`. See `isReal`. */
export function mentionsIn(
  text: string,
  outputPath: string,
  inline: InlineReader,
  isWanted: (link: string) => boolean,
): Mention[] {
  const matches = (pattern: RegExp, kind: Mention['kind']): Mention[] =>
    Array.from(text.matchAll(pattern), ({ 0: path, index }) => ({
      kind,
      path,
      start: index,
      end: index + path.length,
    }));
  const isSkill = posix.basename(outputPath) === SKILL_FILE;
  const isRunAsImport = runsImports(outputPath);
  const isListed = ({ start, end }: Mention): boolean =>
    isSkill && LISTED_SIDE_FILE.test(text.slice(Math.max(lineStartAt(text, start), start - 200), end));
  const links = inline.links(({ path }) => !IS_PATTERN.test(path) && isWanted(path));
  return [
    ...links.map((link): Mention => ({ ...link, kind: 'link' })),
    ...(text.includes('(mdc:') ? matches(CURSOR_LINK, 'cursorLink') : []),
    ...(text.includes('@') ? matches(IMPORT, 'import').map((each) => ({ ...each, isRunAsImport })) : []),
    ...(isSkill ? matches(SIDE_FILE, 'sideFile') : []),
    ...matches(IN_CODE, 'code').map((each) => ({ ...each, isListed: isListed(each) })),
  ].filter(({ path }) => !IS_PATTERN.test(path));
}

/** Whether Markdown reads it as what it looks like. The text of a link is judged by where the link leads. */
export function isReal({ kind, start }: Mention, inline: InlineReader): boolean {
  if (kind === 'link') return true;
  const types = inline.nodesAt(start)?.map(({ type }) => type);
  return types?.join() === (kind === 'code' ? 'inlineCode' : kind === 'cursorLink' ? 'link' : '');
}

/** Whether its line, or the line that leads into it, says that the file need not exist, or is an example or a package's. */
export function mayBeAbsent({ start }: Mention, text: string): boolean {
  const lines = text.slice(Math.max(0, start - NEARBY), start).split('\n');
  const before = lines.slice(lines.at(-2)?.endsWith(':') ? -2 : -1).join('\n');
  return MAY_BE_ABSENT.test(before + text.slice(start, start + NEARBY).split('\n', 1)[0]);
}
