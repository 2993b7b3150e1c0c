import type { Report } from '../../base/diagnostic.js';
import { globTest } from '../../base/files/glob.js';
import type { Located } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { parseBoolean } from '../../base/yaml/field.js';
import type { FlagValue } from '../../runtime/format.js';
import { unknownFlag } from '../1-parse/manifest/flags.js';
import { describeRequirement } from '../1-parse/manifest/requirements.js';
import { any, type Clause, NO_TARGET, not, TARGET, type When, whenOf } from '../model/conditions.js';
import { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec, Manifest, Reference, Requirement } from '../model/manifest.js';

/** Turns an agent's `when` and `unless` into conditions on what the build leaves open. */
export class Conditions {
  readonly space: FlagSpace;
  readonly #agent: AgentSpec;
  readonly #manifest: Manifest;
  readonly #report: Report;
  readonly #tools = new Map<string, When | 'open'>();

  constructor(agent: AgentSpec, manifest: Manifest, report: Report) {
    this.#agent = agent;
    this.#manifest = manifest;
    this.#report = report;
    const domains = new Map<string, FlagValue[]>([[TARGET, [NO_TARGET, ...agent.targets.map(({ name }) => name)]]]);
    for (const [name, flag] of agent.flags) {
      if (flag.isRuntime) domains.set(name, [...new Set([flag.default, ...(flag.values ?? [])])]);
    }
    this.space = new FlagSpace(domains, agent.at);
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
  ofReference(references: readonly Reference[], wanted: string): When {
    const uses = references.filter(({ name }) => name.value === wanted);
    return any(uses.map(({ requirements }) => whenOf(this.clauses(requirements))));
  }

  #test({ key, values }: Requirement): When | undefined {
    const flag = this.#agent.flags.get(key.value);
    if (!flag && key.value !== 'tool' && key.value !== TARGET) {
      this.#report(unknownFlag(key, this.#agent.flags, this.#manifest.advice));
      return undefined;
    }
    const isBoolean = typeof flag?.default === 'boolean';
    if (!values && !isBoolean) {
      const help = `say which: \`{ ${key.value}: ${flag?.default ?? 'NAME'} }\``;
      this.#report({ code: 'manifest-invalid', at: key.at, message: `\`${key.value}\` is not true or false`, help });
      return undefined;
    }
    if (!flag) return key.value === TARGET ? this.#testTarget(values ?? []) : this.#testTool(values ?? []);

    const domain = flag.values ?? [flag.default];
    const matching = values ? this.#matchingValues(key.value, values, domain, flag.values !== undefined) : [true];
    if (!flag.isRuntime) return matching.includes(flag.default);
    return matching.length > 0 && (matching.length === domain.length || { flag: key.value, in: matching });
  }

  #matches(pattern: Located<string>, value: FlagValue): boolean {
    if (typeof value === 'boolean') return parseBoolean(pattern.value) === value;
    // A model's name may hold a slash, which a star should cross.
    const flatten = (text: string): string => text.replaceAll('/', '\u2215');
    return (
      pattern.value === value || globTest({ ...pattern, value: flatten(pattern.value) }, this.#report)(flatten(value))
    );
  }

  #matchingValues(
    name: string,
    patterns: readonly Located<string>[],
    domain: readonly FlagValue[],
    isClosed: boolean,
  ): FlagValue[] {
    const matching = domain.filter((value) => patterns.some((pattern) => this.#matches(pattern, value)));
    const [first] = patterns;
    if (first && isClosed && !matching.length) {
      const help = suggest(first.value, domain.map(String), `its values are ${listOf(domain.map(String))}`);
      this.#report({
        code: 'flag-value-unknown',
        at: first.at,
        message: `\`${name}\` is never \`${first.value}\``,
        help,
      });
    }
    return matching;
  }

  #matchingNames(kind: string, patterns: readonly Located<string>[], names: readonly string[]): string[] {
    return patterns.flatMap((pattern) => {
      const matching = names.filter((name) => this.#matches(pattern, name));
      if (!matching.length) {
        const help = suggest(
          pattern.value,
          names,
          names.length ? `the ${kind}s are ${listOf(names)}` : `declare it under \`${kind}s\``,
        );
        this.#report({ code: 'flag-unknown', at: pattern.at, message: `unknown ${kind} \`${pattern.value}\``, help });
      }
      return matching;
    });
  }

  #testTarget(patterns: readonly Located<string>[]): When {
    const names = this.#matchingNames('target', patterns, [...this.#manifest.targets.keys()]);
    const own = this.#agent.targets.map(({ name }) => name).filter((name) => names.includes(name));
    return own.length > 0 && { flag: TARGET, in: own };
  }

  #testTool(patterns: readonly Located<string>[]): When {
    const hasTool = (name: string): When => {
      const known = this.#tools.get(name);
      if (known === 'open') {
        const message = `whether the agent has the tool \`${name}\` depends on itself`;
        this.#report({ code: 'manifest-invalid', at: patterns[0]?.at, message, help: 'test a flag here instead' });
        return false;
      }
      if (known !== undefined) return known;
      this.#tools.set(name, 'open');
      const when = this.ofReference(this.#agent.tools, name);
      this.#tools.set(name, when);
      return when;
    };
    return any(this.#matchingNames('tool', patterns, [...this.#manifest.tools.keys()]).map(hasTool));
  }
}
