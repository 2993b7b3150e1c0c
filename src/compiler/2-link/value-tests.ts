// Turns a test on run-time values into a condition that the checks can search.
import type { Value } from '../../runtime/expr/data.js';
import { apply, type Expr } from '../../runtime/expr/expr.js';
import type { FlagValue } from '../../runtime/format.js';
import { all, not, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec, Placeholder } from '../model/manifest.js';
import { ABSENT, NONE, OTHER, type ValueSubject } from '../model/subjects.js';
import { evaluateWithDefaults } from './defaults.js';

/** With no values to go by, system_prompt.md takes these to be false, and all others to be true. */
const USUALLY_FALSE = /^(?:==|<|<=|in|is (?:false|eq|lt|le|in)|\.(?:starts|ends)with)$/;

function textsIn(expr: Expr | undefined): string[] | undefined {
  const items = expr && 'op' in expr && (expr.op === 'list' || expr.op === 'tuple') ? expr.args : undefined;
  const texts = items?.flatMap((item) => ('value' in item && typeof item.value === 'string' ? item.value : []));
  return texts?.length === items?.length ? texts : undefined;
}

export class ValueTests {
  readonly #space: FlagSpace;
  readonly #placeholders: AgentSpec['placeholders'];

  constructor(space: FlagSpace, { placeholders }: AgentSpec) {
    this.#space = space;
    this.#placeholders = placeholders;
  }

  /** The placeholder that the expression is, if that has no `type`. It is then a text or a list, and never null. */
  #untyped(expr: Expr | undefined): Placeholder | undefined {
    const placeholder = expr && 'placeholder' in expr ? this.#placeholders.get(expr.placeholder) : undefined;
    return placeholder?.type ? undefined : placeholder;
  }

  #firstCases(expr: Expr): FlagValue[] {
    const untyped = this.#untyped(expr);
    // In system_prompt.md a value counts as given, and compares as its default.
    if (untyped) return [untyped.default || OTHER, OTHER, '', ...(untyped.default === undefined ? [ABSENT] : [])];
    const value: Value = evaluateWithDefaults(expr, this.#placeholders, false)?.value;
    if (typeof value === 'string' || typeof value === 'boolean') return [value, true, false];
    if (typeof value === 'number') return [value !== 0, true, false];
    return 'op' in expr && USUALLY_FALSE.test(expr.op) ? [false, true] : [true, false];
  }

  #subject(expr: Expr): ValueSubject {
    return this.#space.subject(expr, () => this.#firstCases(expr));
  }

  /** `test` holds if `expr` is one of these. */
  #isAmong(expr: Expr, cases: readonly FlagValue[], test: Expr): When {
    const untyped = this.#untyped(expr);
    const canOccur = (each: FlagValue): boolean =>
      !untyped || (each !== NONE && (each !== ABSENT || untyped.default === undefined));
    const possible = cases.filter(canOccur);
    const subject = this.#subject(expr);
    this.#space.addCases(subject, possible);
    return possible.length > 0 && { flag: subject, in: possible, expr: test };
  }

  isTrue(expr: Expr): When {
    const falses = this.#untyped(expr) ? [ABSENT, ''] : [false, '', ABSENT, NONE];
    return not({ flag: this.#subject(expr), in: falses, expr: apply('not', expr) });
  }

  /** `test` reads no flag, and is not made of other tests by `and`, `or` or `not`. */
  conditionOf(test: Expr): When {
    const [a, b] = 'op' in test ? test.args : [];
    if (!('op' in test) || !a) return this.isTrue(test);
    if (test.op === 'is none') return this.#isAmong(a, [NONE], test);
    if (test.op === 'is undefined') return this.#isAmong(a, [ABSENT], test);
    if (test.op === 'is defined') return not(this.#isAmong(a, [ABSENT], apply('not', test)));
    const [subject = a, other = a] = test.op === '==' && 'value' in a ? [b, a] : [a, b];
    const texts = test.op === '==' ? textsIn(apply('list', other)) : test.op === 'in' ? textsIn(other) : undefined;
    if (texts) return this.#isAmong(subject, texts, test);
    // Without the second test, the checks would try a list that is empty and yet holds the text.
    if (test.op === 'in' && this.#untyped(other)?.list) return all([this.isTrue(test), this.isTrue(other)]);
    return this.isTrue(test);
  }
}
