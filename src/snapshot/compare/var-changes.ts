import { type BuiltAgent, generated, mappedText } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { own } from '../../runtime/own.js';
import { isPlainVar, type VarValues } from '../lock/kept-texts.js';
import type { TextChange } from './edits.js';

/** Splits a text's change into one for each var that changed, at its value, and what is left. */
export function withVarsApart(change: TextChange, old: VarValues, built: BuiltAgent, count: CountTokens): TextChange[] {
  const ofVars: TextChange[] = [];
  const segments = change.after?.segments.map((segment) => {
    if (!isPlainVar(segment, built)) return segment;
    const { name, text, definedAt } = segment;
    const before = own(old, name) ?? text;
    if (before === text) return segment;
    const after = mappedText([generated(text, definedAt)]);
    const tokenDelta = count(text) - count(before);
    ofVars.push({
      ...change,
      file: definedAt.source.path,
      subject: `var ${name}`,
      before,
      after,
      tokenDelta,
      isSetting: true,
    });
    return { ...segment, text: before };
  });
  if (!segments || !ofVars.length) return [change];
  const after = mappedText(segments);
  return [...ofVars, { ...change, after, tokenDelta: count(after.text) - count(change.before) }];
}
