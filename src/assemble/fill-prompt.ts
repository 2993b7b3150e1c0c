import type { Report } from '../base/diagnostic.js';
import {
  type AgentText,
  allSegmentsOf,
  type Case,
  compiledPromptOf,
  exprIn,
  exprOf,
  inCase,
  labelOf,
  type Manifest,
  NO_TARGET,
  placeholdersReadBy,
  TARGET,
} from '../compiler/index.js';
import type { AnyValues } from '../runtime/agent.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';
import { type RenderedPrompt, render } from '../runtime/render.js';
import { MissingValues } from '../runtime/write/fill.js';

interface Filling {
  /** By each placeholder's own name, not an alias. */
  readonly values: ReadonlyMap<string, unknown>;
  /** Valid values of run-time flags. */
  readonly flags: Case;
  readonly countTokens?: CountTokens;
}

function reportMissing({ placeholders: names }: MissingValues, { agent, fragments }: AgentText, report: Report): void {
  for (const name of names) {
    const use = fragments.flatMap(allSegmentsOf).find((segment) => {
      const expr = exprIn(segment) ?? (segment.kind === 'tag' && exprOf(segment.when));
      return expr && placeholdersReadBy(expr).includes(name);
    });
    const written = use?.kind === 'placeholder' ? use.name : name;
    const isScalar = typeof (agent.placeholders.get(name)?.type ?? 'string') === 'string';
    const help = isScalar ? `pass \`--set ${written}=VALUE\`` : 'give it in a JSON file, with `--values FILE`';
    report({ code: 'usage-invalid', at: use?.origin, message: `\`${written}\` has no value`, help });
  }
}

/** An agent's system prompt as the runtime renders it. What the runtime would throw for is reported at its source. */
export function fillPrompt(
  text: AgentText,
  manifest: Manifest,
  filling: Filling,
  report: Report,
): RenderedPrompt | undefined {
  const { agent, space } = text;
  const { values, flags, countTokens } = filling;
  // The prompt to show is the one that an application gets, if the agent has such a target.
  const target =
    agent.targets.find(({ name }) => manifest.targets.get(name)?.isRenderedLater)?.name ??
    space.defaults.get(TARGET) ??
    NO_TARGET;
  const fragments = inCase(text.fragments, new Map([[TARGET, target]]), space, agent.trims);
  const prompt = compiledPromptOf({ agent, fragments, tools: [], reminders: [], templates: [] });
  try {
    return render(prompt, {
      values: Object.fromEntries(values) as AnyValues,
      flags: Object.fromEntries([...flags].map(([flag, value]) => [labelOf(flag), value])),
      // The application's own filters are not at hand.
      filters: Object.fromEntries((prompt.filters ?? []).map((name) => [name, (value: string) => value])),
      countTokens,
    });
  } catch (error) {
    if (error instanceof MissingValues) {
      reportMissing(error, { ...text, fragments }, report);
      return undefined;
    }
    // The runtime checks each value's type as it reads it, and limits loops.
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    report({
      code: 'usage-invalid',
      message: error.message,
      help: 'give text as a JSON string, and any other value with `--values`',
    });
    return undefined;
  }
}
