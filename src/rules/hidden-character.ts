import type { Range, Span } from '../base/source-file.js';
import type { Finding, Rule } from '../compiler/model.js';
import { spanInValue, varValuesOf } from './shared/var-values.js';

const HIDDEN =
  /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})|[\u202a-\u202e\u2066-\u2069]+|[\u{e0000}-\u{e007f}]{1,500}/gu;

function findingsIn(text: string, bodyStart: number, spanOf: (range: Range) => Span): Finding[] {
  if (!/[\u202a-\u202e\u2066-\u2069\udb40]/.test(text)) return [];
  return [...text.matchAll(HIDDEN)].flatMap(({ 0: found, 1: flag, index: start }) => {
    if (flag || start < bodyStart) return [];
    const code = found.codePointAt(0) ?? 0;
    const effect =
      code > 0xffff
        ? 'a tag character, which a model reads and a person does not see'
        : 'a bidi control, which reorders the text on screen';
    return {
      severity: code > 0xffff ? 'error' : 'warning',
      at: spanOf({ start, end: start + found.length }),
      message: `U+${code.toString(16).toUpperCase()} is ${effect}`,
      help: 'delete it unless you put it there',
    };
  });
}

export const hiddenCharacter: Rule<'hidden-character'> = {
  code: 'hidden-character',
  severity: 'error',
  canBeAllowed: true,
  summary: 'Text holds tag characters, which a reviewer cannot see. Bidi controls are a warning.',
  reason:
    'A model reads these characters, while an editor hides them or reorders the text around them. The flags of ' +
    "England, Scotland and Wales are spelt with tag characters, and do not count. The manifest, the values of vars and tools' schemas are checked too.",
  bad: [{ text: 'Be kind.\u202e\n' }, { text: 'Be {{MOOD}}.\n', project: 'vars: { MOOD: "kind\\u202e" }' }],
  good: [{ text: 'Be kind.\n' }],
  checkText({ source, bodyStart, literalTexts, spanOf }, _project, report) {
    // The frontmatter of an agent's `source` is part of its output.
    findingsIn(source.text, literalTexts ? 0 : bodyStart, spanOf).forEach(report);
  },
  checkAgent(agent, _project, report) {
    for (const value of varValuesOf(agent))
      findingsIn(value.text, 0, (range) => spanInValue(value, range)).forEach(report);
  },
  checkProject({ project: { manifest, declarations } }, report) {
    const schemas = declarations.flatMap(({ schemaSource }) => schemaSource ?? []);
    for (const source of [manifest.source, ...schemas])
      findingsIn(source.text, 0, (range) => ({ source, ...range })).forEach(report);
  },
};
