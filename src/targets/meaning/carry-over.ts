// What one target, or an agent's source, says of when a rule loads or which tools it has holds in the others too.
import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { type Field, fieldOf } from '../../base/yaml/field.js';
import type { Carried, Statements, TargetUse } from '../../compiler/model.js';
import type { Data } from '../shared/reading.js';
import { byGlobs, type Loading, RULE_DIALECTS } from './loading.js';
import { settingIn } from './setting.js';
import { AGENT_DIALECTS } from './tool-limits.js';

const WAYS = {
  always: 'always',
  globs: 'only for some files',
  request: 'only when the model asks for it',
  manual: 'only when the user names it',
};

/** The targets that have a dialect, and whether their own options decide. */
function withDialects<Dialect extends { readonly keys: readonly string[] }>(
  targets: readonly TargetUse[],
  dialects: Readonly<Record<string, Dialect>>,
): (TargetUse & { readonly dialect: Dialect; readonly decides: boolean })[] {
  return targets.flatMap((use) => {
    const dialect = dialects[use.name];
    return dialect ? { ...use, dialect, decides: dialect.keys.some((key) => settingIn(use.options, key)) } : [];
  });
}

class Carrier implements Carried {
  globs: Field | undefined;
  readonly options = new Map<string, Data>();
  readonly #statements: Statements;
  readonly #report: Report;

  constructor(statements: Statements, report: Report) {
    this.#statements = statements;
    this.#report = report;
    this.globs = statements.agent.globs;
    this.#carryLoading();
    this.#carryTools();
  }

  #refuse({ options }: TargetUse, at: Span, message: string, choice: string): void {
    const { mirror } = this.#statements.agent;
    this.#report({
      code: 'target-undecided',
      at,
      message,
      related: [{ at: options.keyAt, message: 'the target is asked for here' }],
      help: mirror
        ? `add \`"!${mirror.ref.name}"\` to the mirror's \`from\`, to leave it out\nto keep it, give it a mirror of its own, and ${choice}`
        : `${choice}; or remove the target`,
    });
  }

  /** Several, if the targets that decide disagree. */
  #statedLoadings(): Loading[] {
    const { agent, source, targets } = this.#statements;
    const isDescribed = (settings: Field): boolean => Boolean(settingIn(settings, 'description')?.text.trim());
    if (agent.globs) return [byGlobs(agent.globs) ?? []].flat();
    const { options: settings, path } = source ?? {};
    const own =
      settings && RULE_DIALECTS[source?.name ?? '']?.read({ settings, path, isDescribed: isDescribed(settings) });
    if (own) return [own];
    const loadings = withDialects(targets, RULE_DIALECTS)
      .filter(({ dialect, decides }) => decides && dialect.kind === 'rule')
      .map(({ dialect, options }) =>
        dialect.read({ settings: options, isDescribed: isDescribed(options) || Boolean(agent.description) }),
      );
    const keyOf = (loading: Loading): string => (loading.when === 'globs' ? loading.globs.join() : loading.when);
    return [...new Map(loadings.toReversed().map((loading) => [keyOf(loading), loading])).values()];
  }

  #carryLoading(): void {
    const { agent, source, targets } = this.#statements;
    const rules = withDialects(targets, RULE_DIALECTS);
    const [loading, rival] = this.#statedLoadings();
    if (!loading) {
      // With nothing said, every rule loads always, except Cursor's.
      const hasOthers = rules.filter(({ dialect }) => dialect.kind !== 'invoked').length > 1;
      for (const { name, dialect, decides } of hasOthers ? rules : [])
        if (!decides) this.options.set(name, dialect.ways.always ?? {});
      return;
    }
    const undecided = rules.filter(({ decides }) => !decides);
    const globs = loading.when === 'globs' && !rival && !agent.globs ? loading.globs : [];
    const spelt = undecided.reduce((all, { dialect }) => all.map(dialect.spell ?? String), globs);
    if (spelt.length) this.globs = fieldOf(spelt, loading.at);
    const negated = globs.find((glob) => glob.startsWith('!'));
    if (!source && targets.length < 2) return;
    for (const use of undecided) {
      const { kind, ways, choice } = use.dialect;
      // Whoever lists a skill beside a rule in the manifest means both. Only a source says that its text is one of them.
      if (kind === 'invoked' && (agent.globs || !source)) continue;
      const options = ways[loading.when];
      if (rival)
        this.#refuse(
          use,
          loading.at,
          `the other targets load this at different times, so ${use.name} has none to follow`,
          choice,
        );
      else if (negated) this.#refuse(use, loading.at, `${use.name} has no way to say \`${negated}\``, choice);
      else if (options) this.options.set(use.name, options);
      else this.#refuse(use, loading.at, `this loads ${WAYS[loading.when]}, which ${use.name} cannot say`, choice);
    }
  }

  #carryTools(): void {
    const { source, targets } = this.#statements;
    const stated = withDialects([source ?? [], targets].flat(), AGENT_DIALECTS);
    const limit = stated.map(({ dialect, options }) => dialect.read(options)).find(Boolean);
    if (!limit) return;
    for (const use of withDialects(targets, AGENT_DIALECTS)) {
      if (use.decides || use.dialect.read(use.options)) continue;
      const { untranslatable } = limit;
      const written = untranslatable
        ? `promptc knows no way to write \`${untranslatable}\` there`
        : use.dialect.write(limit);
      if (typeof written !== 'string') this.options.set(use.name, written);
      else
        this.#refuse(
          use,
          limit.at,
          `${use.name} cannot keep this limit on the agent's tools: ${written}`,
          use.dialect.choice,
        );
    }
  }
}

export function carryOver(statements: Statements, report: Report): Carried {
  return new Carrier(statements, report);
}
