import { textOf } from '../base/source-file.js';
import { nodesOf, type Rule } from '../compiler/index.js';

const INCLUDE = /\{file:[^\s{}"]+\.(?:md|mdc|txt|xml)\}/i;

export const indentedCode: Rule<'indented-code'> = {
  code: 'indented-code',
  severity: 'error',
  canBeAllowed: true,
  summary: 'An include is indented so far that it is code, and would stay as text.',
  reason:
    'Markdown reads text that follows a blank line and is indented by four spaces as code, inside XML tags ' +
    'too. Few authors mean that, and the model would read the path in place of the file.',
  bad: [{ text: '<rules>\n\n    {file:b.md}\n</rules>\n' }],
  good: [{ text: '<rules>\n\n  {file:b.md}\n</rules>\n', files: { 'sources/b.md': 'Be brief.\n' } }],
  checkText({ tree, literal, literalTexts, hasLogicInCode, spanOf }, _project, report) {
    for (const block of literal === true || hasLogicInCode ? [] : nodesOf(tree, 'code')) {
      const found = !block.isFenced && INCLUDE.exec(textOf(block));
      if (!found || literalTexts?.includes(found[0])) continue;
      const start = block.start + found.index;
      report({
        at: spanOf({ start, end: start + found[0].length }),
        message: 'this include is indented as code, so it would stay in the prompt as text',
        help: 'indent the block by less than four spaces, or put it in a fence if it is meant as code',
      });
    }
  },
};
