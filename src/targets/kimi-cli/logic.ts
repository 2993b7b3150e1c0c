import { ABSENT, type Segment, type TagSegment, type When } from '../../compiler/index.js';

type Open = Exclude<When, boolean>;

/** Kimi always gives each of its variables, so none is ever absent. */
function expressionOf(when: Open, variableOf: (flag: string) => string): string {
  const operand = (part: Open): string =>
    'all' in part || 'any' in part ? `(${expressionOf(part, variableOf)})` : expressionOf(part, variableOf);
  if ('all' in when) return when.all.map(operand).join(' and ');
  if ('any' in when) return when.any.map(operand).join(' or ');
  const isNegated = 'not' in when;
  const test = isNegated ? when.not : when;
  if (!('flag' in test)) return `not ${operand(test)}`;
  const name = variableOf(test.flag);
  const values = test.in.filter((value) => value !== ABSENT).map((value) => JSON.stringify(value));
  if (!values.length) return `${name} is ${isNegated ? '' : 'not '}defined`;
  if (values.length > 1) return `${name} ${isNegated ? 'not in' : 'in'} [${values.join(', ')}]`;
  if (values[0] === '""') return isNegated ? name : `not ${name}`;
  return `${name} ${isNegated ? '!=' : '=='} ${values[0]}`;
}

function wordsOf({ role, when }: TagSegment, variableOf: (flag: string) => string): string {
  if (role === 'end') return 'endif';
  return typeof when === 'boolean' ? 'else' : `${role === 'if' ? 'if' : 'elif'} ${expressionOf(when, variableOf)}`;
}

/**
 * Spells tags as Jinja. Kimi sets `trim_blocks` and `lstrip_blocks`, so a tag that starts a line can have the line to
 * itself, and any other needs a `+` to keep the white space beside it.
 */
export function withJinjaTags(segments: readonly Segment[], variableOf: (flag: string) => string): Segment[] {
  const filled = segments.filter(({ kind, text }) => text || kind === 'tag');
  let line: 'empty' | 'indented' | 'filled' = 'empty';
  return filled.map((segment, index) => {
    let { text } = segment;
    if (segment.kind === 'tag') {
      const next = filled[index + 1];
      const keepsLineEnd = line !== 'empty' && next?.kind !== 'tag' && next?.text.startsWith('\n');
      text = `{%${line === 'indented' ? '+' : ''} ${wordsOf(segment, variableOf)} ${keepsLineEnd ? '+' : ''}%}${line === 'empty' ? '\n' : ''}`;
    }
    const tail = text.slice(text.lastIndexOf('\n') + 1);
    const startsLine = line !== 'filled' || tail.length < text.length;
    line = !tail ? 'empty' : startsLine && !tail.trim() ? 'indented' : 'filled';
    return { ...segment, text };
  });
}
