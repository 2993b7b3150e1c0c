import { ignoreProblems, type Problem, type Report } from '../../../base/diagnostic.js';
import { MAX_BLOCKS, MAX_NESTING } from '../../../base/limits.js';
import { codeTest } from '../../../base/markdown/code.js';
import { type Outline, outlineOf } from '../../../base/markdown/outline.js';
import { lineAt, type SourceFile } from '../../../base/source-file.js';
import { formatNumber } from '../../../base/wording.js';
import type { Memo } from '../../memo.js';
import { type Frontmatter, NO_FRONTMATTER, readFrontmatter } from './frontmatter.js';
import { checkHiddenCharacters } from './hidden-characters.js';
import { checkIndentedCode } from './indented-code.js';
import { findMarks, type Mark } from './marks.js';

/** What can be known of a file without knowing the agent. */
export interface Fragment extends Frontmatter {
  readonly source: SourceFile;
  readonly outline: Outline;
  readonly marks: readonly Mark[];
  readonly problems: readonly Problem[];
}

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

/** A fence or a backtick inside a note must not turn the text after the note into code. */
function withoutTicksInNotes(text: string, marks: readonly Mark[]): string {
  let result = '';
  for (const { kind, start, end } of marks) {
    if (kind === 'note') result += text.slice(result.length, start) + text.slice(start, end).replace(/[`~]/g, '.');
  }
  return result + text.slice(result.length);
}

function parseBody(source: SourceFile, frontmatter: Frontmatter, problems: Problem[]): Fragment {
  const report: Report = (problem) => problems.push(problem);
  const scan = (text: string, onProblem: Report): Pick<Fragment, 'outline' | 'marks'> => {
    const outline = outlineOf(text, frontmatter.bodyStart);
    return { outline, marks: findMarks(source, frontmatter, codeTest(text, outline), onProblem) };
  };
  const hasNotes = source.text.includes('promptc:');
  const markdown = hasNotes ? withoutTicksInNotes(source.text, scan(source.text, ignoreProblems).marks) : source.text;
  const { outline, marks } = scan(markdown, report);
  if (outline.stopped)
    report({ code: 'limit-exceeded', at: lineAt(source, outline.stopped.offset), ...LIMITS[outline.stopped.limit] });
  checkHiddenCharacters(source, frontmatter.bodyStart, report);
  if (frontmatter.literal !== true) checkIndentedCode(source, outline, report);
  return { source, outline, marks, problems, ...frontmatter };
}

export function parseFragment(source: SourceFile, memo: Memo): Fragment {
  const problems: Problem[] = [];
  const frontmatter = readFrontmatter(source, memo, (problem) => problems.push(problem));
  return parseBody(source, frontmatter, problems);
}

/** For text that is not a file of its own, and so has no frontmatter. */
export function parseSnippet(source: SourceFile): Fragment {
  return parseBody(source, NO_FRONTMATTER, []);
}
