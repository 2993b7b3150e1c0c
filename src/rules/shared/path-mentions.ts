import { posix } from 'node:path';
import { type InlineAt, isLinkIn, linkCandidatesIn, type PathMention } from '../../base/markdown/links.js';

export interface Mention extends PathMention {
  readonly kind: 'link' | 'import' | 'sideFile' | 'code';
}

const IMPORT = /(?<=(?:^|\s)@)(?:\.{1,2}\/[\w./-]*\.\w+|[\w.][\w./-]*\.mdc?)(?![\w/-]|\.\w)/g;
const IN_CODE = /(?<=`)[\w.@-]+(?:\/[\w.@-]+)+\.\w+(?=`)/g;
/** The folders that the Agent Skills format gives to a skill's side files. */
const SIDE_FILE = /(?<=^|[\s(*])(?:\.\/)?(?:references|scripts|assets)\/[\w./-]*\w\.\w+(?![\w/*{<-])/g;
/** A template's blank, a variable or a glob. */
const IS_PATTERN = /[{}<>$*[\]|…]|\.{3}|(?:^|\/)path\/to\//;

/** All that looks like a path in the file at `outputPath`. It is cheap, since no Markdown is parsed yet. */
export function mentionsIn(text: string, outputPath: string): Mention[] {
  const matches = (pattern: RegExp, kind: Mention['kind']): Mention[] =>
    Array.from(text.matchAll(pattern), ({ 0: path, index }) => ({
      kind,
      path,
      start: index,
      end: index + path.length,
    }));
  return [
    ...linkCandidatesIn(text).map((link): Mention => ({ ...link, kind: 'link' })),
    ...(text.includes('@') ? matches(IMPORT, 'import') : []),
    ...(posix.basename(outputPath) === 'SKILL.md' ? matches(SIDE_FILE, 'sideFile') : []),
    ...matches(IN_CODE, 'code'),
  ].filter(({ path }) => !IS_PATTERN.test(path));
}

/** Whether Markdown reads it as what it looks like. The text of a link is judged by where the link leads. */
export function isReal(mention: Mention, inlineAt: InlineAt): boolean {
  if (mention.kind === 'link') return isLinkIn(inlineAt, mention);
  return (
    inlineAt(mention.start)
      ?.map(({ type }) => type)
      .join() === (mention.kind === 'code' ? 'inlineCode' : '')
  );
}
