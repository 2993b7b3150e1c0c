import { textOf } from '../../base/source-file.js';
import { childrenOf, namesIn as namesInExpr, type Syntax } from '../language/syntax.js';
import type { ForeignReading } from '../model/agent.js';
import type { ForeignNode } from '../model/tree.js';
import { declaredNearMissOf, type Vocabulary } from './recognize.js';

const COMMENT = /^(?:<%|\{\{[-~]? ?(?:!|\/\*))/;
/** The blocks and partials of Handlebars, Mustache and Go. */
const BLOCK =
  /^[-~]?\s*(?:[#^>/]\s*[a-z]|(?:else|endif|endfor|end)\b(?![.(])|(?:if|elif|unless|range|with|for|each)\s+\S)/i;
/** `{{ color: "red" }}` is an object in JSX, and `{{"a": 1}}` one in a Python format string. */
const OBJECT = /^\s*(?:\.\.\.|["'][^"']*["']\s*:|[\w$-]+\s*(?::\s|,))/;

/** The names in an expression, without its strings and its fields. */
function namesIn(expression: string): string[] {
  return expression.replace(/"[^"]*"|'[^']*'/g, '""').match(/(?<![\w)\]]\.|\w)[A-Za-z_]\w*/g) ?? [];
}

function hasFilter(expr: Syntax): boolean {
  return (expr.type === 'applied' && expr.op.startsWith('|')) || childrenOf(expr).some(hasFilter);
}

/** Whether double braces hold an expression to run. `{{ 7*7 }}` alone is more likely an example. */
export function isLiveExpression({ expr, isInCode }: ForeignNode, isKnown: (name: string) => boolean): boolean {
  if (!expr || (expr.type === 'applied' && expr.op === 'tuple')) return false;
  const names = namesInExpr(expr);
  return names.length ? names.some(({ name }) => isKnown(name)) : !isInCode && hasFilter(expr);
}

/** What double braces that are no placeholder turn out to be. */
export function recognizeForeign(node: ForeignNode, vocabulary: Vocabulary): ForeignReading {
  const typed = textOf(node);
  if (COMMENT.test(typed)) return { kind: node.isInCode ? 'text' : 'comment' };
  if (isLiveExpression(node, (name) => vocabulary.known.has(name)))
    return { kind: 'declared', name: namesIn(typed).find((name) => vocabulary.known.has(name)) };
  const inside = typed.replace(/^[$\\{｛ ]+|[\\}｝ ]+$/g, '');
  const isAttribute = node.source.text[node.start - 1] === '=' && inside.includes(':');
  if (isAttribute || OBJECT.test(inside)) return { kind: 'text' };

  const isBlock = typed.startsWith('{{') && BLOCK.test(inside);
  if (isBlock && !node.isInCode) return { kind: 'block' };
  const names = namesIn(inside.replaceAll('\\_', '_'));
  const isOneName = /^[\p{L}\p{N}\p{Cf}\s\\_*$.~-]+$/u.test(inside) && !/\w\.\w/.test(inside);
  const whole = inside.replace(/[^\p{L}\p{N}_]/gu, '');
  const name =
    (isOneName && (vocabulary.known.has(whole) ? whole : declaredNearMissOf(whole, vocabulary))) ||
    names.find((each) => vocabulary.known.has(each)) ||
    (names[0] && declaredNearMissOf(names[0], vocabulary));
  if (name) return { kind: isBlock ? 'block' : 'declared', name };
  return { kind: !node.isInCode && typed.startsWith('{{') && names.length ? 'undeclared' : 'text' };
}

/** The declared name that a tag reads, or nearly does. Such a tag was probably meant to run. */
export function nameDeclaredInTag(tag: string, vocabulary: Vocabulary): string | undefined {
  const expression = tag.replace(/^\{%[-+]?\s*(?:for\s.*?\sin\b|\w+)/s, '');
  const names = namesIn(expression).filter((name) => !/^(?:and|or|not|in|is|defined|none|true|false)$/i.test(name));
  const known = names.find((name) => vocabulary.known.has(name));
  return known ?? names.map((name) => declaredNearMissOf(name, vocabulary)).find(Boolean);
}

/** For text that must stay text, where the targets and tools are not at hand: whether a tag in code needs an escape. */
export function mayBeMeantToRun(tag: string, vocabulary: Vocabulary): boolean {
  return nameDeclaredInTag(tag, vocabulary) !== undefined || /\btarget\b[^.]*["']|\bin\s+tools\b/.test(tag);
}
