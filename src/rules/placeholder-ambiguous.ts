import { textOf } from '../base/source-file.js';
import type { Rule } from '../compiler/model.js';

export const placeholderAmbiguous: Rule<'placeholder-ambiguous'> = {
  code: 'placeholder-ambiguous',
  severity: 'error',
  canBeAllowed: true,
  summary: '`${NAME}` in code is left to the shell, although the manifest declares NAME.',
  reason:
    'In code, `${NAME}` is nearly always a shell variable, so promptc leaves it. If the manifest declares that ' +
    'name too, only the author knows which was meant.',
  bad: [{ text: 'Run `deploy ${STAGE}` for {{STAGE}}.\n', project: 'vars: { STAGE: beta }' }],
  good: [{ text: 'Run `deploy {{STAGE}}`.\n', project: 'vars: { STAGE: beta }' }],
  checkAgent({ unfilled }, { manifest: { advice } }, report) {
    for (const { node, at } of unfilled.filter(({ kind }) => kind === 'ambiguous')) {
      const { name } = node;
      report({
        at,
        message: `in code, \`${textOf(node)}\` is left to the shell, although ${advice.declarer} ${name}`,
        help: `write \`{{${name}}}\` to have it filled, or \`$${name}\` for the shell's variable`,
      });
    }
  },
};
