// What runtimes do to the text of the files that they add to every request: AGENTS.md, its kin, and rules.
import { posix } from 'node:path';
import type { Range } from '../../base/source-file.js';
import type { TargetContext } from '../../compiler/model.js';
import { geminiImportsIn } from '../../loading/runtimes/gemini-cli.js';
import { rangesInProse, reportUnsafeText } from './checks.js';

/** An import of a file that is there is taken to be meant. Each runtime resolves it from the importing file. */
function importsProjectFile({ start, end }: Range, { path, prompt, exists, files }: TargetContext): boolean {
  const imported = prompt.text.slice(start + 1, end);
  const target = posix.join(posix.dirname(path), imported);
  const isFolder = (): boolean => files.list(files.writablePath(target) ?? files.host.root) !== undefined;
  return !/^~?\//.test(imported) && exists(target) && !isFolder();
}

/** A comment of a few words is a mark for some tool, such as `prettier-ignore`, and the model does not miss it. */
const FEWEST_WORDS_FOR_MODEL = 5;

function isForModel(text: string, { start }: Range): boolean {
  const [comment = ''] = text.slice(start, start + 500).split('-->');
  const words = comment.match(/(?<=\s)\p{L}+[.,:]?(?!\S)/gu) ?? [];
  return words.length >= FEWEST_WORDS_FOR_MODEL && !/generated|do not (?:edit|remove|modify)/i.test(comment);
}

export function reportDroppedComments(context: TargetContext): void {
  const { text } = context.prompt;
  const comments = rangesInProse(text, /(?<=^ {0,3})<!--/gm);
  reportUnsafeText(
    context,
    comments.filter((range) => isForModel(text, range)),
    {
      severity: 'warning',
      effect: () => `Claude Code drops this comment from ${posix.basename(context.path)}`,
      help: 'make it plain text, or a `<!-- promptc: … -->` note if it is not for the model',
    },
  );
}

/** A block of `key: value` lines is taken to be meant as frontmatter. */
export function reportDroppedBlock(context: TargetContext): void {
  const block = /^---[ \t]*\n([\s\S]*?)---/.exec(context.prompt.text)?.[1] ?? '';
  if (!block.trim() || /^[\w-]+:/.test(block)) return;
  reportUnsafeText(context, [{ start: 0, end: 3 }], {
    severity: 'warning',
    effect: () => 'Claude Code takes the text from this `---` to the next for frontmatter, and drops it',
    help: 'remove this line, or write `***`',
  });
}

export function reportGeminiImports(context: TargetContext): void {
  const imports = geminiImportsIn(context.prompt).map(({ start, end }) => ({ start: start - '@'.length, end }));
  const failing = imports.filter((range) => !importsProjectFile(range, context));
  reportUnsafeText(context, failing, {
    severity: 'warning',
    effect: (token) => `Gemini CLI replaces \`${token}\` with an error, since it finds no such file to import`,
    help: 'put it in backticks; or, if it is a path, correct it and leave a space before any punctuation',
  });
}

/** Copilot CLI imports even where other runtimes see an escape or a mere mention. */
export function reportCopilotImports(context: TargetContext): void {
  const imports = rangesInProse(context.prompt.text, /(?<=[\\"])@[\w./-]*\w/g);
  reportUnsafeText(
    context,
    imports.filter((range) => importsProjectFile(range, context)),
    {
      severity: 'warning',
      effect: (token) => `Copilot CLI puts the whole file after \`${token}\`, even after a backslash or a quote`,
      help: 'put it in backticks',
    },
  );
}
