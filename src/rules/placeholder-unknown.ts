import { textOf } from '../base/source-file.js';
import { certainMatch, lettersOf } from '../base/suggest.js';
import type { TextEdit } from '../base/text-edit.js';
import { type AgentSpec, type Project, type Rule, spell, type Unfilled } from '../compiler/model.js';
import { vocabularyOf } from '../compiler/syntax.js';
import { howToKeepAsText } from './shared/keep-as-text.js';

/** The tokenizer serves as a dictionary: it has one token for each common word. */
function isMadeOfWords(name: string, count: Project['count']): boolean {
  return name.split('_').every((word) => count(` ${word.toLowerCase()}`) === 1);
}

/** A name that another agent has a var for is right for that agent, so it is never replaced. */
function fixFor({ node, at, meant }: Unfilled, agent: AgentSpec, { manifest, count }: Project): TextEdit[] | undefined {
  const isDeclaredElsewhere = manifest.declaredVars.some(({ value }) => value === node.name);
  if (!meant || !manifest.isComplete || isDeclaredElsewhere || textOf(at) !== textOf(node)) return undefined;
  if (certainMatch(node.name, vocabularyOf(agent, manifest).known) !== meant) return undefined;
  // A real word may be a value that its author has yet to declare: `CONTACT` beside `CONTRACT`, or a `date` that is not today's.
  const isRespelt = lettersOf(node.name) === lettersOf(meant) && vocabularyOf(agent, manifest).declared.has(meant);
  if ((!isRespelt && isMadeOfWords(node.name, count)) || !textOf(at).includes(node.name)) return undefined;
  const start = at.start + textOf(at).indexOf(node.name);
  return [{ at: { source: at.source, start, end: start + node.name.length }, text: meant }];
}

export const placeholderUnknown: Rule<'placeholder-unknown'> = {
  code: 'placeholder-unknown',
  severity: 'error',
  summary: "A placeholder's name is neither built in nor declared.",
  reason:
    'A misspelt placeholder would reach the model as it is. A name counts if it is in capitals or one slip ' +
    'from a known name; see [what counts as a placeholder](fragments.md#what-counts-as-a-placeholder).',
  bad: [{ text: 'You work in {{CDW}}.\n' }],
  good: [{ text: 'You work in {{CWD}}.\n' }, { text: 'Run `echo ${HOME}`.\n' }],
  checkAgent({ agent, unfilled }, project, report) {
    const { advice } = project.manifest;
    for (const found of unfilled.filter(({ kind }) => kind === 'unknown')) {
      const { node, at, meant } = found;
      const hint = meant ? `did you mean \`${spell(meant, node.spelling)}\`?` : advice.declare;
      report({
        at,
        message: `unknown placeholder \`${node.name}\``,
        help: `${hint}\n${howToKeepAsText(found, advice)}`,
        fix: fixFor(found, agent, project),
      });
    }
  },
};
