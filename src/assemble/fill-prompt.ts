import type { Report } from '../base/diagnostic.js';
import {
  ABSENT,
  type AgentText,
  allSegmentsOf,
  type Case,
  compiledPromptOf,
  inCase,
  type Manifest,
  NO_TARGET,
  OTHER,
  placeholdersIn,
  placeholderTestedAs,
  refuseJinja,
  subjectOf,
  TARGET,
  variesInLoop,
} from '../compiler/index.js';
import type { AnyValues } from '../runtime/agent.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';
import { type RenderedPrompt, render } from '../runtime/render.js';

interface Filling {
  /** The command, as its messages name it. */
  readonly reader: string;
  /** By each placeholder's own name, not an alias. */
  readonly values: ReadonlyMap<string, unknown>;
  /** Valid values of run-time flags. */
  readonly flags: Case;
  readonly countTokens?: CountTokens;
}

/** The case that these values and flags make, leaving open only what depends on the items of a list. */
function caseOf({ space }: AgentText, { placeholders }: Manifest, { values, flags }: Filling): Case {
  const chosen = new Map([...space.defaults, ...flags].filter(([name]) => !variesInLoop(name)));
  for (const name of chosen.keys()) {
    const subject = subjectOf(name);
    const tested = placeholderTestedAs(name) ?? '';
    const value = values.get(tested) ?? placeholders.get(tested)?.default ?? ABSENT;
    if ('list' in subject) chosen.set(name, Array.isArray(value) && value.includes(subject.has));
    else if (tested)
      chosen.set(name, typeof value === 'string' ? value : Array.isArray(value) && !value.length ? '' : OTHER);
  }
  return chosen;
}

/** An agent's system prompt as the runtime renders it. What the runtime would throw for is reported at its source. */
export function fillPrompt(
  text: AgentText,
  manifest: Manifest,
  filling: Filling,
  report: Report,
): RenderedPrompt | undefined {
  const { agent, space } = text;
  const { reader, values, flags, countTokens } = filling;
  // The prompt to show is the one that an application gets, if the agent has such a target.
  const target =
    agent.targets.find(({ name }) => manifest.targets.get(name)?.isRenderedLater)?.name ??
    space.defaults.get(TARGET) ??
    NO_TARGET;
  const fragments = inCase(text.fragments, new Map([[TARGET, target]]), space, agent.trims);
  const active = inCase(fragments, caseOf(text, manifest, filling), space, agent.trims);
  refuseJinja(active, reader, report);

  const missing = active
    .flatMap((fragment) => placeholdersIn(allSegmentsOf(fragment)))
    .filter(({ placeholder }) => (values.get(placeholder.name) ?? placeholder.default) === undefined);
  for (const { name, origin } of missing) {
    report({
      code: 'usage-invalid',
      at: origin,
      message: `\`${name}\` has no value`,
      help: `pass \`--set ${name}=VALUE\``,
    });
  }
  if (missing.length) return undefined;
  const prompt = compiledPromptOf({ agent, manifest, fragments, tools: [], reminders: [], templates: [] });
  try {
    return render(prompt, {
      values: Object.fromEntries(values) as AnyValues,
      flags: Object.fromEntries(flags),
      countTokens,
    });
  } catch (error) {
    // The runtime checks each value's type as it reads it, and limits loops.
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    report({
      code: 'usage-invalid',
      message: error.message,
      help: 'give text as a JSON string, and a list with `--values`',
    });
    return undefined;
  }
}
