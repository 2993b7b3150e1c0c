import { ignoreProblems, type Problem, type Report } from '../../../base/diagnostic.js';
import { MAX_BLOCKS, MAX_NESTING } from '../../../base/limits.js';
import { codeTest } from '../../../base/markdown/code.js';
import { type Outline, outlineOf } from '../../../base/markdown/outline.js';
import { type Ask, askOnce } from '../../../base/memo.js';
import { type Located, lineAt, type Range, type SourceFile, type Span } from '../../../base/source-file.js';
import { formatNumber } from '../../../base/wording.js';
import type { JinjaSettings } from '../../language/lex.js';
import type { Fragment, Frontmatter } from '../../model/fragment.js';
import type { Logic } from '../../model/manifest.js';
import type { OwnNode } from '../../model/tree.js';
import { buildTree } from './build-tree.js';
import { NO_FRONTMATTER, readFrontmatter } from './frontmatter.js';
import { COMMENT_OPENER, NOTE_OPENER } from './openers.js';
import { pairTags } from './pair-tags.js';
import { readRuntimeFrontmatter } from './runtime-frontmatter.js';
import { findOwnNodes } from './scan.js';
import { findJinjaNodes } from './scan-jinja.js';
import { type Tag, withWhiteSpace } from './tags.js';

const LIMITS = {
  nesting: {
    message: `lists and quotes are nested over ${MAX_NESTING} deep`,
    help: 'flatten them, or put them in a code fence',
  },
  blocks: {
    message: `this file has over ${formatNumber(MAX_BLOCKS)} headings, paragraphs and code blocks`,
    help: 'split it',
  },
};

const NOTE = new RegExp(`${NOTE_OPENER}|${COMMENT_OPENER}`, 'i');

/** A fence or a backtick inside a note must not turn the text after the note into code. */
function withoutTicksInNotes(text: string, nodes: readonly (OwnNode | Tag)[]): string {
  let result = '';
  for (const { type, start, end } of nodes) {
    if (type === 'note') result += text.slice(result.length, start) + text.slice(start, end).replace(/[`~]/g, '.');
  }
  return result + text.slice(result.length);
}

type Body = Pick<Fragment, 'tree' | 'hasTags'>;

function bodyOf(
  source: SourceFile,
  start: number,
  outline: Outline,
  nodes: readonly (OwnNode | Tag)[],
  report: Report,
): Body {
  if (outline.stopped)
    report({ code: 'limit-exceeded', at: lineAt(source, outline.stopped.offset), ...LIMITS[outline.stopped.limit] });
  const tags = nodes.filter(({ type }) => type === 'tag');
  return { tree: buildTree(source, start, outline, pairTags(nodes, report), tags), hasTags: tags.length > 0 };
}

function parseBody(source: SourceFile, frontmatter: Frontmatter, ask: Ask, report: Report): Body {
  const { text } = source;
  const { bodyStart } = frontmatter;
  const scan = (markdown: string, onProblem: Report): { outline: Outline; nodes: (OwnNode | Tag)[] } => {
    const outline = outlineOf(markdown, bodyStart);
    const isCode = codeTest(markdown, outline, ask);
    return { outline, nodes: findOwnNodes(source, frontmatter, outline, isCode, onProblem) };
  };
  const markdown = NOTE.test(text) ? withoutTicksInNotes(text, scan(text, ignoreProblems).nodes) : text;
  const { outline, nodes } = scan(markdown, report);
  const hasTags = nodes.some(({ type }) => type === 'tag');
  return bodyOf(source, bodyStart, outline, hasTags ? withWhiteSpace(nodes, text, bodyStart) : nodes, report);
}

/** A template has no frontmatter, and all its syntax is live, in code too. */
function parseJinja(source: SourceFile, settings: JinjaSettings, report: Report): Body & Frontmatter {
  const nodes = findJinjaNodes(source, settings, report);
  const body = bodyOf(source, 0, outlineOf(withoutTicksInNotes(source.text, nodes)), nodes, report);
  return { ...body, ...NO_FRONTMATTER, hasLogicInCode: true };
}

/** What the manifest says of how a file is read. */
export interface ParseSettings {
  /** Present if the file is an agent's `source`, whose frontmatter is its runtime's. */
  readonly literalTexts?: readonly string[] | undefined;
  /** For a file that does not say. */
  readonly logic?: Logic | undefined;
  /** Present if the file is a Jinja template. */
  readonly jinja?: JinjaSettings | undefined;
}

export function parseFragment(source: SourceFile, ask: Ask = askOnce, settings: ParseSettings = {}): Fragment {
  const { literalTexts, jinja } = settings;
  const problems: Problem[] = [];
  const report: Report = (problem) => problems.push(problem);
  const file = { source, problems, isSnippet: false, isJinja: jinja !== undefined, spanOf: spansIn(source) };
  if (jinja) return { ...file, ...parseJinja(source, jinja, report) };
  const own = literalTexts
    ? { ...readRuntimeFrontmatter(source, ask), literalTexts }
    : readFrontmatter(source, ask, report);
  const frontmatter = { ...own, hasLogicInCode: own.hasLogicInCode ?? settings.logic === 'everywhere' };
  return { ...file, ...parseBody(source, frontmatter, ask, report), ...frontmatter };
}

/** Made here so that the function holds on to nothing but its file. */
function spansIn(source: SourceFile): Fragment['spanOf'] {
  return ({ start, end }) => ({ source, start, end });
}

/** For text that is not a file of its own, and so has no frontmatter. `spanOf` says where it was written. */
export function parseSnippet(
  text: string,
  spanOf?: (range: Range) => Span,
  ask: Ask = askOnce,
  logic?: Logic,
): Fragment {
  const frontmatter = { ...NO_FRONTMATTER, hasLogicInCode: logic === 'everywhere' };
  const source = { path: '', text };
  const locate = spanOf ?? spansIn(source);
  const problems: Problem[] = [];
  const body = parseBody(source, frontmatter, ask, ({ at, related: _inSnippet, ...problem }) =>
    problems.push({ ...problem, at: typeof at === 'object' ? locate(at) : at }),
  );
  return { source, ...body, problems, isSnippet: true, isJinja: false, spanOf: locate, ...frontmatter };
}

/** An entry's `title`, as one line. */
export function parseTitle({ value, at }: Located<string>, ask: Ask, logic: Logic): Fragment {
  return parseSnippet(value.trim().replace(/\s*\n\s*/g, ' '), () => at, ask, logic);
}
