import { type Case, NO_TARGET } from '../compiler/conditions/logic.js';
import { placeholdersIn } from '../compiler/fold/prefix.js';
import { compiledPromptOf } from '../compiler/targets/compiled-prompt.js';
import { type AgentText, forTarget, refuseJinja } from '../compiler/targets/emit.js';
import type { CountTokens } from '../compiler/tokens/tokenizer.js';
import { type RenderedPrompt, render } from '../runtime/render.js';
import type { Report } from '../source/diagnostic.js';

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
  { agent, space, parts: allParts }: AgentText,
  { reader, values, flags, countTokens }: Filling,
  report: Report,
): RenderedPrompt | undefined {
  // With the `module` target, the prompt to show is the one that the application gets.
  const target = agent.targets.find(({ name }) => name === 'module')?.name ?? NO_TARGET;
  const parts = forTarget(allParts, target).filter(({ when }) => space.holds(when, flags));
  refuseJinja(parts, reader, report);

  const missing = parts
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
  return render(compiledPromptOf({ agent, parts, tools: [], reminders: [] }), {
    values: Object.fromEntries(values),
    flags: Object.fromEntries(flags),
    countTokens,
  });
}
