import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { covers, type Range } from '../../base/source-file.js';

export interface Mention extends Range {
  readonly name: string;
}

const LOOK_AROUND = 600;
const NEGATION =
  /\b(?:never|not|no|nor|neither|cannot|avoid\w*|without|instead of|rather than|lacks?|forbidden|prohibited|disallowed|unavailable|disabled)\b|n['’]t\b|❌/gi;
/** As in "If you do not know, use …", where the negation is about something else. */
const NEW_ORDER =
  /(?:[,;:—–]|\bbut)\s+(?:(?:then|just|instead|always|please)\s+)?(?:use|call|run|search|try|prefer|ask)\b/i;
const RULED_OUT =
  /^[^,;]*?\b(?:(?:is|are)(?:n['’]t| not| never)|(?:must|may|can) ?not be|unavailable|disabled|forbidden|prohibited|denied|off.limits)\b/i;
const HEDGE =
  /\b(?:if|when|where|whichever is)\b[^.]{0,60}\b(?:available|enabled|you have (?:it|access|the|an?))\b|\bor (?:an? |its |the )?equivalent\b/i;
const SENTENCE_END = /[.!?][*_)"']*\s|\n\s*(?:\n|[-*+#|>]|\d+[.)] )/g;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;

/** The line that leads into a list, as "Never use:" does. */
function leadInOf(before: string): string {
  const lines = before.split('\n');
  if (!LIST_ITEM.test(lines.at(-1) ?? '')) return '';
  const lead = lines.findLast((line) => /^\S/.test(line) && !LIST_ITEM.test(line)) ?? '';
  return /^#|:[*_]*\s*$/.test(lead) ? lead : '';
}

/** Whether the sentence forbids the tool, or allows for its absence. */
function isExcused(text: string, { start, end }: Range): boolean {
  const earlier = text.slice(Math.max(0, start - LOOK_AROUND), start);
  const before = earlier.split(SENTENCE_END).at(-1) ?? '';
  const after = text.slice(end, end + LOOK_AROUND).split(SENTENCE_END)[0] ?? '';
  const [, ...negated] = `${leadInOf(earlier)} ${before}`.split(NEGATION);
  const isNegated = negated.length > 0 && !NEW_ORDER.test(negated.at(-1) ?? '');
  return isNegated || RULED_OUT.test(after) || HEDGE.test(before + after);
}

/** Where a text tells the model of one of these tools: in a code span, as "the X tool", or bare if it has `_`. */
export function mentionsIn(text: string, names: readonly string[]): Mention[] {
  const candidates = names
    .filter((name) => text.includes(name))
    .flatMap((name) => {
      const found = [];
      for (let start = text.indexOf(name); start !== -1; start = text.indexOf(name, start + name.length)) {
        const end = start + name.length;
        const [before, after] = [text.slice(Math.max(0, start - 8), start), text.slice(end, end + 200)];
        const isSpan = before.endsWith('`') && /^(?:\([^`\n]*\))?`/.test(after);
        const isCalledTool = /\bthe\s[*"']*$/i.test(before) && /^[*"']*\stool\b/.test(after);
        const isBare = name.includes('_') && !/[\w./$-]$/.test(before) && !/^(?:[\w/-]|\.\w)/.test(after);
        if (isSpan || isCalledTool || isBare) found.push({ name, start, end, isSpan });
      }
      return found;
    })
    .filter((mention) => !isExcused(text, mention));
  if (!candidates.length) return [];
  const outline = outlineOf(text);
  const isCode = codeTest(text, outline);
  return candidates.filter(({ start, isSpan }) => !covers(outline.codeBlocks, start) && isCode(start) === isSpan);
}
