import type { Problem, Report } from '../../base/diagnostic.js';
import { globTest } from '../../base/files/glob.js';
import type { Located } from '../../base/source-file.js';
import { didYouMean } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { parseBoolean } from '../../base/yaml/field.js';
import type { FlagValue } from '../../runtime/format.js';
import { declaredValue } from '../../runtime/resolve-flags.js';
import { offeredPlaceholders } from '../1-parse/manifest/built-ins.js';
import { unknownFlag } from '../1-parse/manifest/flags.js';
import { describeRequirement } from '../1-parse/manifest/requirements.js';
import { all, any, type Clause, not, type When, whenOf } from '../model/conditions.js';
import { FlagSpace } from '../model/flag-space.js';
import type { Requirement } from '../model/fragment.js';
import { type AgentSpec, type Manifest, ofKind, type TextSpec, type Variable } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import { NO_TARGET, TARGET } from '../model/subjects.js';
import { ValueTests } from './value-tests.js';

/** The built-in list of an agent's tools. */
export const TOOL_LIST = 'tools';

/** A var named after a built-in fills it under each of its names. */
export function variableFor(
  name: string,
  { vars, placeholders }: Pick<AgentSpec, 'vars' | 'placeholders'>,
): Variable | undefined {
  const own = vars.get(name);
  const placeholder = own || !vars.size ? undefined : placeholders.get(name);
  return placeholder ? [placeholder.name, ...placeholder.aliases].map((other) => vars.get(other)).find(Boolean) : own;
}

interface Shared {
  readonly space: FlagSpace;
  readonly tools: Map<string, When | 'open'>;
  readonly narrowed: Map<string, Set<string>>;
}

function spaceOf(agent: AgentSpec, { hasPromptFiles }: Manifest): FlagSpace {
  // The first value is the default, and reports should count a text that is written.
  const targets = agent.targets.map(({ name }) => name);
  const domains = new Map<string, readonly FlagValue[]>([
    [TARGET, hasPromptFiles || !targets.length ? [NO_TARGET, ...targets] : targets],
  ]);
  for (const [name, flag] of agent.flags) {
    if (flag.isRuntime) domains.set(name, [...new Set([flag.default, ...(flag.values ?? [])])]);
  }
  return new FlagSpace(domains, agent.at);
}

/** Turns an agent's `when`, `unless` and tests into conditions on what the build leaves open. */
export class Conditions {
  readonly space: FlagSpace;
  readonly values: ValueTests;
  readonly #agent: AgentSpec;
  readonly #project: Project;
  readonly #report: Report;
  readonly #shared: Shared;

  constructor(agent: AgentSpec, project: Project, report: Report, shared?: Shared) {
    this.#agent = agent;
    this.#project = project;
    this.#report = report;
    this.#shared = shared ?? { space: spaceOf(agent, project.manifest), tools: new Map(), narrowed: new Map() };
    this.space = this.#shared.space;
    this.values = new ValueTests(this.space, agent);
  }

  reportingTo(report: Report): Conditions {
    return new Conditions(this.#agent, this.#project, report, this.#shared);
  }

  /** By flag, the values that were tested for and that only a glob among its `values` allows. */
  get narrowed(): ReadonlyMap<string, ReadonlySet<string>> {
    return this.#shared.narrowed;
  }

  clauses(requirements: readonly Requirement[]): Clause[] {
    return requirements.map((requirement) => {
      const holds = this.#test(requirement);
      // A faulty test counts as met, so that the text behind it is still checked in this run.
      const when = holds === undefined || (requirement.isNegated ? not(holds) : holds);
      return { when, reason: describeRequirement(requirement) };
    });
  }

  /** A name may be listed more than once, each time with its own condition. */
  ofReference(wanted: TextSpec): When {
    const uses = this.#agent.references.filter(({ spec }) => spec === wanted);
    return any(uses.map(({ requirements }) => whenOf(this.clauses(requirements))));
  }

  #test({ key, values }: Requirement): When | undefined {
    const flag = this.#agent.flags.get(key.value);
    if (!flag && !['tool', TARGET, 'has'].includes(key.value)) {
      const isValue = this.#has(key.value) !== undefined;
      const problem = unknownFlag(key, this.#agent.flags, this.#project.manifest.advice);
      this.#report(isValue ? { ...problem, help: `to test a value, write \`{ has: ${key.value} }\`` } : problem);
      return undefined;
    }
    if (!values && typeof flag?.default !== 'boolean') {
      const help = `say which: \`{ ${key.value}: ${flag?.default ?? 'NAME'} }\``;
      this.#report({ code: 'manifest-invalid', at: key.at, message: `\`${key.value}\` is not true or false`, help });
      return undefined;
    }
    if (!values) return this.flagIsIn(key.value, [true]);
    if (flag) return this.#flagMatches(key.value, values, (pattern, value) => this.#matches(pattern, value));
    if (key.value === 'has') return this.#hasAny(values);
    return key.value === TARGET ? this.hasTargetLike(values) : this.hasToolLike(values);
  }

  #hasAny(names: readonly Located<string>[]): When | undefined {
    const tests = names.map((name) => {
      const has = this.#has(name.value);
      if (has !== undefined) return has;
      if (name.value === TOOL_LIST)
        return any(ofKind('tool', this.#agent.references).map((tool) => this.hasTool(tool.name)));
      this.#report(this.unknownName(name, []));
      return undefined;
    });
    return tests.includes(undefined) ? undefined : any(tests.filter((each) => each !== undefined));
  }

  /** Whether a var or a placeholder is given and is true. Nothing, if there is no such name. */
  #has(name: string): When | undefined {
    const variable = variableFor(name, this.#agent);
    if (variable) return variable.items ? variable.items.length > 0 : variable.value !== '' && !variable.field.isFalsy;
    const placeholder = this.#agent.placeholders.get(name);
    if (placeholder) return this.values.isTrue({ placeholder: placeholder.name });
    return this.#project.manifest.declaredVars.some(({ value }) => value === name) ? false : undefined;
  }

  /** `locals` are the names that loops and `set` have given. */
  unknownName({ value, at }: Located<string>, locals: readonly string[]): Problem {
    const { vars, flags } = this.#agent;
    const names = [...locals, ...flags.keys(), ...vars.keys(), ...offeredPlaceholders(this.#agent), TOOL_LIST, TARGET];
    const otherwise = 'declare it under `flags`, `vars` or `placeholders`; to keep a tag as text, write `\\{%`';
    const remedy = didYouMean({ value, at }, names, otherwise);
    return { code: 'flag-unknown', at, message: `\`${value}\` is not a flag, a var or a placeholder`, ...remedy };
  }

  flagIsIn(name: string, matching: readonly FlagValue[]): When {
    const flag = this.#agent.flags.get(name);
    if (!flag?.isRuntime) return flag !== undefined && matching.includes(flag.default);
    return matching.length > 0 && (matching.length === flag.values?.length || { flag: name, in: matching });
  }

  /** Unlike `when`, a tag compares exactly, as Jinja does. Only a glob among the flag's `values` stands for all that it allows. */
  flagEquals(name: string, texts: readonly Located<string>[]): When {
    const declared = this.#agent.flags.get(name)?.values ?? [];
    return this.#flagMatches(name, texts, ({ value: text }, value) =>
      declared.includes(text) ? declaredValue([text], value) !== undefined : text === String(value),
    );
  }

  #matches(pattern: Located<string>, value: FlagValue): boolean {
    if (typeof value === 'boolean') return parseBoolean(pattern.value) === value;
    // A model's name may hold a slash, which a star should cross.
    const flatten = (text: string): string => text.replaceAll('/', '\u2215');
    return (
      pattern.value === value || globTest({ ...pattern, value: flatten(pattern.value) }, this.#report)(flatten(value))
    );
  }

  #flagMatches(
    name: string,
    patterns: readonly Located<string>[],
    matches: (pattern: Located<string>, value: FlagValue) => boolean,
  ): When {
    const flag = this.#agent.flags.get(name);
    const domain = flag?.values ?? [flag?.default ?? false];
    const matching = domain.filter((value) => patterns.some((pattern) => matches(pattern, value)));
    const narrower = patterns
      .map(({ value }) => value)
      .filter((value) => (declaredValue(domain, value) ?? value) !== value);
    if (flag?.isRuntime && narrower.length)
      this.#shared.narrowed.set(name, new Set([...(this.narrowed.get(name) ?? []), ...narrower]));
    const [first] = patterns;
    if (first && flag?.values && !matching.length && !narrower.length) {
      const remedy = didYouMean(first, domain.map(String), `its values are ${listOf(domain.map(String))}`);
      this.#report({
        code: 'flag-value-unknown',
        at: first.at,
        message: `\`${name}\` is never \`${first.value}\``,
        ...remedy,
      });
    }
    return this.flagIsIn(name, matching);
  }

  #matchingNames(kind: string, patterns: readonly Located<string>[], names: readonly string[]): Located<string>[] {
    return patterns.flatMap((pattern) => {
      const matching = names.filter((name) => this.#matches(pattern, name));
      if (!matching.length) {
        const remedy = didYouMean(
          pattern,
          names,
          names.length ? `the ${kind}s are ${listOf(names)}` : `declare it under \`${kind}s\``,
        );
        this.#report({
          code: 'flag-unknown',
          at: pattern.at,
          message: `unknown ${kind} \`${pattern.value}\``,
          ...remedy,
        });
      }
      return matching.map((value) => ({ value, at: pattern.at }));
    });
  }

  hasTargetLike(patterns: readonly Located<string>[]): When {
    const named = patterns.filter(({ value }) => value !== NO_TARGET);
    const names = this.#matchingNames('target', named, [...this.#project.manifest.targets.keys()]).map(
      ({ value }) => value,
    );
    if (named.length < patterns.length) names.push(NO_TARGET);
    const own = this.space.valuesOf(TARGET).filter((target) => names.includes(String(target)));
    return own.length > 0 && { flag: TARGET, in: own };
  }

  hasToolLike(patterns: readonly Located<string>[]): When {
    const names = this.#matchingNames(
      'tool',
      patterns,
      ofKind('tool', this.#project.manifest.texts).map(({ name }) => name),
    );
    return any(names.map((name) => this.hasTool(name)));
  }

  hasTool({ value: name, at }: Located<string>): When {
    const { tools } = this.#shared;
    const known = tools.get(name);
    if (known === 'open') {
      const message = `whether the agent has the tool \`${name}\` depends on itself`;
      this.#report({ code: 'manifest-invalid', at, message, help: 'test a flag here instead' });
      return false;
    }
    if (known !== undefined) return known;
    tools.set(name, 'open');
    const spec = ofKind('tool', this.#project.manifest.texts).find((tool) => tool.name === name);
    const listed = spec ? this.ofReference(spec) : false;
    const own = spec && listed !== false ? this.#project.declared(spec)?.content.requirements : undefined;
    const when = all([listed, whenOf(this.clauses(own ?? []))]);
    tools.set(name, when);
    return when;
  }
}
