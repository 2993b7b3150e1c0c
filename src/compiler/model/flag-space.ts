import { groupBy } from '../../base/collections.js';
import { Refusal } from '../../base/diagnostic.js';
import { MAX_FLAG_CASES } from '../../base/limits.js';
import type { Span } from '../../base/source-file.js';
import { formatNumber, listOf } from '../../base/wording.js';
import { isTrue, type Value } from '../../runtime/expr/data.js';
import type { Expr } from '../../runtime/expr/expr.js';
import type { FlagValue } from '../../runtime/format.js';
import { itemsReadBy, placeholdersReadBy } from '../language/exprs.js';
import { spellExpr } from '../language/spell.js';
import { all, any, assume, type Case, conjunctsOf, flagsIn, not, type When } from './conditions.js';
import { ABSENT, labelOf, NONE, OTHER, type Subject, type ValueSubject } from './subjects.js';

interface Weighted {
  readonly when: When;
  readonly weight: number;
}

interface Heaviest {
  readonly weight: number;
  /** Only the flags that matter to the result. */
  readonly values: Case;
}

/** Splits items into groups that share no flag. */
function independentGroups(items: readonly Weighted[]): Weighted[][] {
  const leaders = new Map<Subject, Subject>();
  const leaderOf = (flag: Subject = ''): Subject => {
    let leader = flag;
    for (let next = leaders.get(leader); next !== undefined; next = leaders.get(leader)) leader = next;
    return leader;
  };
  for (const [first, ...rest] of items.map(({ when }) => flagsIn(when))) {
    for (const flag of rest) if (leaderOf(flag) !== leaderOf(first)) leaders.set(leaderOf(flag), leaderOf(first));
  }
  return [...groupBy(items, ({ when }) => leaderOf(flagsIn(when)[0])).values()];
}

function withoutRepeats(parts: readonly When[]): When[] {
  return [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
}

function busiestFlag(items: readonly Weighted[]): Subject {
  const uses = new Map<Subject, number>();
  for (const flag of items.flatMap(({ when }) => flagsIn(when))) uses.set(flag, (uses.get(flag) ?? 0) + 1);
  return [...uses].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** Answers questions about every combination of an agent's open flags, without listing the combinations. */
export class FlagSpace {
  readonly #defaults: Map<Subject, FlagValue>;
  readonly #domains: Map<Subject, readonly FlagValue[]>;
  readonly #subjects = new Map<string, ValueSubject>();
  readonly #owner: Span;
  /** The space that this one is a single case of. */
  #whole: FlagSpace = this;

  /** Each domain starts with its default. */
  constructor(domains: ReadonlyMap<Subject, readonly FlagValue[]>, owner: Span) {
    this.#domains = new Map(domains);
    this.#owner = owner;
    this.#defaults = new Map([...domains].map(([flag, values]) => [flag, values[0] ?? false]));
  }

  get defaults(): Case {
    return this.#defaults;
  }

  /** The subject for a run-time value. `cases` gives those that it starts with, the default first. */
  subject(expr: Expr, cases: () => readonly FlagValue[]): ValueSubject {
    const key = JSON.stringify(expr);
    const known = this.#subjects.get(key);
    if (known) return known;
    const placeholders = placeholdersReadBy(expr);
    const subject = { expr, label: spellExpr(expr), placeholders, variesInLoop: itemsReadBy(expr).length > 0 };
    const domain = [...new Set(cases())];
    this.#subjects.set(key, subject);
    this.#domains.set(subject, domain);
    this.#defaults.set(subject, domain[0] ?? false);
    return subject;
  }

  /** Gives a subject more cases. Each must have fallen under one that it had, for all the tests made so far. */
  addCases(subject: ValueSubject, cases: readonly FlagValue[]): void {
    this.#domains.set(subject, [...new Set([...this.valuesOf(subject), ...cases])]);
  }

  /** `when` without the parts that are constant wherever `given` holds. */
  simplify(when: When, given: When = true): When {
    if (typeof when === 'boolean') return when;
    if (!this.satisfy(all([given, not(when)]))) return true;
    if (!this.satisfy(all([given, when]))) return false;
    if ('any' in when) return any(withoutRepeats(when.any).map((part) => this.simplify(part, given)));
    return 'all' in when ? all(withoutRepeats(when.all).map((part) => this.simplify(part, given))) : when;
  }

  /** Every combination of these flags' values. */
  casesOf(flags: readonly Subject[]): Case[] {
    return [...new Set(flags)].reduce<Case[]>(
      (cases, flag) => {
        if (cases.length * this.valuesOf(flag).length > MAX_FLAG_CASES) throw this.#tooManyCases(flags);
        return cases.flatMap((known) => this.valuesOf(flag).map((value) => new Map([...known, [flag, value]])));
      },
      [new Map()],
    );
  }

  valuesOf(flag: Subject): readonly FlagValue[] {
    return this.#domains.get(flag) ?? [];
  }

  /** A space of one case: these values, and the defaults for the rest. */
  only(chosen: Case): FlagSpace {
    const domains = new Map([...this.defaults, ...chosen].map(([flag, value]) => [flag, [value]]));
    const space = new FlagSpace(domains, this.#owner);
    space.#whole = this.#whole;
    return space;
  }

  /** The case that a subject's value falls under. */
  caseOf(subject: Subject, value: Value): FlagValue {
    const cases = this.#whole.valuesOf(subject);
    const exact = value === undefined ? ABSENT : value === null ? NONE : value;
    if (typeof exact === 'string' && cases.includes(exact)) return exact;
    if (cases.includes(OTHER)) return isTrue(value) ? OTHER : '';
    return isTrue(value);
  }

  /** Whether `when` holds with these values, and the defaults for the rest. */
  holds(when: When, values: Case = this.defaults): boolean {
    return when === true || assume(assume(when, values), this.defaults) === true;
  }

  /** The combination that makes the items whose conditions hold weigh most. Ties go to the defaults. */
  heaviest(items: readonly Weighted[]): Heaviest {
    return this.#solve(items, undefined);
  }

  /** Values that make `when` hold, if there are any. */
  satisfy(when: When): Case | undefined {
    if (typeof when === 'boolean') return when ? new Map() : undefined;
    const conjuncts = conjunctsOf(when);
    const { weight, values } = this.heaviest(conjuncts.map((part) => ({ when: part, weight: 1 })));
    return weight === conjuncts.length ? values : undefined;
  }

  #solve(items: readonly Weighted[], allowance: { splits: number } | undefined): Heaviest {
    let weight = items.reduce((sum, item) => sum + (item.when === true ? item.weight : 0), 0);
    const values = new Map<Subject, FlagValue>();
    for (const group of independentGroups(items.filter(({ when }) => typeof when !== 'boolean'))) {
      const best = this.#split(group, allowance ?? { splits: MAX_FLAG_CASES });
      weight += best.weight;
      for (const [flag, value] of best.values) values.set(flag, value);
    }
    return { weight, values };
  }

  /** Tries each value of one flag. What is left often falls apart into independent groups again. */
  #split(group: readonly Weighted[], allowance: { splits: number }): Heaviest {
    if (--allowance.splits < 0) throw this.#tooManyCases(group.flatMap(({ when }) => flagsIn(when)));
    const flag = busiestFlag(group);
    if (this.valuesOf(flag).length > MAX_FLAG_CASES) throw this.#tooManyCases([flag]);
    const ceiling = group.reduce((sum, item) => sum + Math.max(0, item.weight), 0);
    let best: Heaviest = { weight: Number.NEGATIVE_INFINITY, values: new Map() };
    for (const value of this.#domains.get(flag) ?? []) {
      const choice = new Map([[flag, value]]);
      const rest = this.#solve(
        group.map(({ when, weight }) => ({ when: assume(when, choice), weight })),
        allowance,
      );
      if (rest.weight > best.weight) best = { weight: rest.weight, values: new Map([...choice, ...rest.values]) };
      if (best.weight === ceiling) break;
    }
    return best;
  }

  #tooManyCases(names: readonly Subject[]): Refusal {
    const flags = listOf(new Set(names.map(labelOf)));
    return new Refusal({
      code: 'limit-exceeded',
      at: this.#owner,
      message: `run-time flags that depend on each other make over ${formatNumber(MAX_FLAG_CASES)} cases to check`,
      help: `decide some at build time, or test fewer of them together; among them: ${flags}`,
    });
  }
}
