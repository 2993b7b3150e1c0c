import type { Rule } from '../compiler/index.js';

const HIDDEN =
  /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})|[\u202a-\u202e\u2066-\u2069]+|[\u{e0000}-\u{e007f}]{1,500}/gu;

export const hiddenCharacter: Rule<'hidden-character'> = {
  code: 'hidden-character',
  severity: 'warning',
  summary: 'Text holds bidi controls or tag characters, which a reviewer cannot see.',
  reason:
    'A model reads these characters, while an editor hides them or reorders the text around them. The flags of ' +
    'England, Scotland and Wales are spelt with tag characters, and do not count.',
  bad: [{ text: 'Be kind.\u202e\n' }],
  good: [{ text: 'Be kind.\n' }],
  checkText({ source: { text }, bodyStart, spanOf }, _project, report) {
    if (!/[\u202a-\u202e\u2066-\u2069\udb40]/.test(text)) return;
    for (const { 0: found, 1: flag, index: start } of text.matchAll(HIDDEN)) {
      if (flag || start < bodyStart) continue;
      const code = found.codePointAt(0) ?? 0;
      const effect =
        code > 0xffff
          ? 'a tag character, which a model reads and a person does not see'
          : 'a bidi control, which reorders the text on screen';
      report({
        at: spanOf({ start, end: start + found.length }),
        message: `U+${code.toString(16).toUpperCase()} is ${effect}`,
        help: 'delete it unless you put it there',
      });
    }
  },
};
