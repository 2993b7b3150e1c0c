import type { Report } from '../base/diagnostic.js';
import {
  type AgentText,
  type Case,
  compiledPromptOf,
  inCase,
  type Manifest,
  NO_TARGET,
  placeholdersIn,
  refuseJinja,
  TARGET,
} from '../compiler/index.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';
import { type RenderedPrompt, render } from '../runtime/render.js';

export interface Filling {
  /** The command, as its messages name it. */
  readonly reader: string;
  /** By each placeholder's own name, not an alias. */
  readonly values: ReadonlyMap<string, string>;
  /** Valid values of run-time flags. */
  readonly flags: Case;
  readonly countTokens?: CountTokens;
}

/** An agent's system prompt as the runtime renders it. What the runtime would throw for is reported at its source. */
export function fillPrompt(
  { agent, space, fragments: allFragments }: AgentText,
  manifest: Manifest,
  { reader, values, flags, countTokens }: Filling,
  report: Report,
): RenderedPrompt | undefined {
  // With the `module` or `python` target, the prompt to show is the one that the application gets.
  const target = ['module', 'python'].find((wanted) => agent.targets.some(({ name }) => name === wanted)) ?? NO_TARGET;
  const fragments = inCase(allFragments, new Map([[TARGET, target]]), space, agent.trims).filter(({ when }) =>
    space.holds(when, flags),
  );
  refuseJinja(fragments, reader, report);

  const missing = fragments
    .flatMap(({ segments }) => placeholdersIn(segments))
    .filter(({ placeholder }) => !values.has(placeholder.name) && placeholder.default === undefined);
  for (const { name, origin } of missing) {
    report({
      code: 'usage-invalid',
      at: origin,
      message: `\`${name}\` has no value`,
      help: `pass \`--set ${name}=VALUE\``,
    });
  }
  if (missing.length) return undefined;
  return render(compiledPromptOf({ agent, manifest, fragments, tools: [], reminders: [], templates: [] }), {
    values: Object.fromEntries(values),
    flags: Object.fromEntries(flags),
    countTokens,
  });
}
