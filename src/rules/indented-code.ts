import { textOf } from '../base/source-file.js';
import { nodesOf, type Rule } from '../compiler/index.js';

const NOTE_OR_INCLUDE = /<!--\s*promptc:|\{file:[^\s{}"]+\.(?:md|mdc|txt|xml)\}/i;

export const indentedCode: Rule<'indented-code'> = {
  code: 'indented-code',
  severity: 'warning',
  summary: 'A note or an include is indented so far that it is code, and stays as text.',
  reason:
    'Markdown reads text that follows a blank line and is indented by four spaces as code, inside XML tags ' +
    'too. Few authors mean that, and a private note there would reach the model.',
  bad: [{ text: '<rules>\n\n    <!-- promptc: ask legal -->\n    Be brief.\n</rules>\n' }],
  good: [{ text: '<rules>\n\n  <!-- promptc: ask legal -->\n  Be brief.\n</rules>\n' }],
  checkText({ tree, literal, spanOf }, _project, report) {
    for (const block of literal === true ? [] : nodesOf(tree, 'code')) {
      const found = !block.isFenced && NOTE_OR_INCLUDE.exec(textOf(block));
      if (!found) continue;
      const start = block.start + found.index;
      report({
        at: spanOf({ start, end: start + found[0].length }),
        message: `this ${found[0].startsWith('<') ? 'note' : 'include'} is indented as code, so it stays in the prompt as text`,
        help: 'indent the block by less than four spaces, or put it in a fence if it is meant as code',
      });
    }
  },
};
