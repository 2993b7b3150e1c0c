import { apply, type Expr } from '../../../runtime/expr/expr.js';
import { combine } from '../../language/exprs.js';
import { TagError } from '../../language/syntax.js';
import { exprOf } from '../../model/conditions.js';
import { type Branch, blocksIn, exprIn } from '../../model/logic.js';
import type { Segment } from '../../model/segments.js';

function exprOfBranches([branch, ...others]: readonly Branch[]): Expr {
  if (!branch) return { value: '' };
  if (branch.tag.loop) {
    const message = 'the text of a run-time loop cannot be used as a value';
    throw new TagError(
      branch.tag.origin,
      message,
      'build the text with `map` and `join`, or put the loop where it prints',
    );
  }
  return combine('if', [exprOf(branch.tag.when), exprOfText(branch.body), exprOfBranches(others)]);
}

/** A text with its branches and values, as an expression that gives it. */
export function exprOfText(segments: readonly Segment[]): Expr {
  const parts: Expr[] = [];
  for (const each of blocksIn(segments)) {
    const part = 'branches' in each ? exprOfBranches(each.branches) : (exprIn(each) ?? { value: each.text });
    const last = parts.at(-1);
    if (last && 'value' in last && 'value' in part) parts[parts.length - 1] = { value: `${last.value}${part.value}` };
    else parts.push('placeholder' in part ? { ...part, needed: true } : part);
  }
  const [first = { value: '' }] = parts;
  if (parts.length > 1) return { op: '~', args: parts };
  return 'value' in first ? first : apply('|string', first);
}
