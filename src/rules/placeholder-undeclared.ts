import { textOf } from '../base/source-file.js';
import type { Rule } from '../compiler/index.js';

export const placeholderUndeclared: Rule<'placeholder-undeclared'> = {
  code: 'placeholder-undeclared',
  severity: 'warning',
  summary: '`{{name}}` is not declared, so it stays as text.',
  reason: 'It has the shape of a placeholder, but nothing will fill it.',
  bad: [{ text: 'Greet {{customer}} by name.\n' }],
  good: [{ text: 'Greet {{customer}} by name.\n', project: 'placeholders: { customer: {} }' }],
  checkAgent({ unfilled }, { manifest: { advice } }, report) {
    for (const { node, at } of unfilled.filter(({ kind }) => kind === 'undeclared')) {
      report({
        at,
        message: `\`${textOf(node)}\` looks like a placeholder, but it is not declared, so it stays as text`,
        help: `${advice.declare}, or list ${node.name} under ${advice.literalKey}`,
      });
    }
  },
};
