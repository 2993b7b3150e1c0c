import { textOf } from '../base/source-file.js';
import { closerOf, type Rule, spell } from '../compiler/model.js';
import { howToKeepAsText } from './shared/keep-as-text.js';

export const placeholderMalformed: Rule<'placeholder-malformed'> = {
  code: 'placeholder-malformed',
  severity: 'error',
  summary: 'A known placeholder is not closed.',
  reason:
    'Without its closing marks a placeholder is never filled, and the model would read the name instead of the ' +
    'value.',
  bad: [{ text: 'You work in {{CWD}.\n' }],
  good: [{ text: 'You work in {{CWD}}.\n' }],
  checkAgent({ unfilled }, { manifest: { advice } }, report) {
    for (const found of unfilled.filter(({ kind }) => kind === 'malformed')) {
      const { node, at } = found;
      report({
        at,
        message: `\`${textOf(node)}\` is not closed by \`${closerOf(node.spelling)}\``,
        help: `write \`${spell(node.name, node.spelling)}\`; ${howToKeepAsText(found, advice)}`,
      });
    }
  },
};
