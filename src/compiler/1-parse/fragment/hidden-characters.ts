import type { Report } from '../../../base/diagnostic.js';
import type { SourceFile } from '../../../base/source-file.js';

// The first alternative passes over the flags of England, Scotland and Wales, which are spelt in tag characters.
const HIDDEN =
  /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})|[\u202a-\u202e\u2066-\u2069]+|[\u{e0000}-\u{e007f}]{1,500}/gu;

export function checkHiddenCharacters(source: SourceFile, bodyStart: number, report: Report): void {
  if (!/[\u202a-\u202e\u2066-\u2069\udb40]/.test(source.text)) return;
  for (const match of source.text.matchAll(HIDDEN)) {
    if (match[1] || match.index < bodyStart) continue;
    const code = match[0].codePointAt(0) ?? 0;
    const effect =
      code > 0xffff
        ? 'a tag character, which a model reads and a person does not see'
        : 'a bidi control, which reorders the text on screen';
    report({
      code: 'hidden-character',
      at: { source, start: match.index, end: match.index + match[0].length },
      message: `U+${code.toString(16).toUpperCase()} is ${effect}`,
      help: 'delete it unless you put it there',
    });
  }
}
