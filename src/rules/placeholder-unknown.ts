import { type Rule, spell } from '../compiler/index.js';
import { howToKeepAsText } from './shared/keep-as-text.js';

export const placeholderUnknown: Rule<'placeholder-unknown'> = {
  code: 'placeholder-unknown',
  severity: 'error',
  summary: "A placeholder's name is neither built in nor declared.",
  reason:
    'A misspelt placeholder would reach the model as it is. A name counts if it is in capitals or one slip ' +
    'from a known name; see [what counts as a placeholder](placeholders.md#what-counts-as-one).',
  bad: [{ text: 'You work in {{CDW}}.\n' }],
  good: [{ text: 'You work in {{CWD}}.\n' }, { text: 'Run `echo ${HOME}`.\n' }],
  checkAgent({ unfilled }, { manifest: { advice } }, report) {
    for (const found of unfilled.filter(({ kind }) => kind === 'unknown')) {
      const { node, at, meant } = found;
      const fix = meant ? `did you mean \`${spell(meant, node.spelling)}\`?` : advice.declare;
      report({
        at,
        message: `unknown placeholder \`${node.name}\``,
        help: `${fix}\n${howToKeepAsText(found, advice)}`,
      });
    }
  },
};
