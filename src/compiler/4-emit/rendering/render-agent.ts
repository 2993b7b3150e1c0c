import type { Report } from '../../../base/diagnostic.js';
import { suggest } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import type { AnyValues, RenderOptions } from '../../../runtime/agent.js';
import type { CompiledPrompt } from '../../../runtime/format.js';
import { hashOfPrompt } from '../../../runtime/hash.js';
import { type RenderedPrompt, type RenderedTemplate, render, renderTemplate } from '../../../runtime/render.js';
import { MissingValues } from '../../../runtime/write/fill.js';
import { placeholdersReadBy } from '../../language/exprs.js';
import { type AgentText, textsOf } from '../../model/agent.js';
import { exprOf } from '../../model/conditions.js';
import { allSegmentsOf, exprIn } from '../../model/logic.js';
import { type Manifest, ofKind } from '../../model/manifest.js';
import { NO_TARGET, TARGET } from '../../model/subjects.js';
import { compiledPromptOf } from '../compiled-prompt.js';
import { inCase } from '../in-case.js';
import type { Given } from './given.js';

const JSON_ADVICE = 'write the value as JSON of that type, such as `3`, `true`, `"text"` or `["a"]`';

export interface Rendering extends RenderedTemplate, Pick<RenderedPrompt, 'messages'> {}

/** The target whose text an application gets, if the agent has one. */
export function applicationTarget({ agent, space }: AgentText, manifest: Manifest): string {
  const later = agent.targets.find(({ name }) => manifest.targets.get(name)?.isRenderedLater);
  return later?.name ?? String(space.defaults.get(TARGET) ?? NO_TARGET);
}

export function forApplication(text: AgentText, manifest: Manifest): AgentText {
  const { agent, space } = text;
  const target = new Map([[TARGET, applicationTarget(text, manifest)]]);
  const fragments = inCase(text.fragments, target, space, agent.trims);
  return { agent, space, fragments, attachments: inCase(text.attachments, target, space, true) };
}

/** Runs the runtime as an application would, and with its estimate of tokens, so that values are cut in the same place. */
export function runPrompt<Result>(
  prompt: CompiledPrompt,
  { values, flags }: Given,
  run: (prompt: CompiledPrompt, options: RenderOptions<AnyValues>) => Result,
): Result {
  const options = {
    values: Object.fromEntries(values) as AnyValues,
    flags: Object.fromEntries(flags),
    // The application's own filters are not at hand.
    filters: Object.fromEntries((prompt.filters ?? []).map((name) => [name, (value: string) => value])),
  };
  try {
    return run(prompt, options);
  } catch (error) {
    if (!(error instanceof MissingValues)) throw error;
    // Tools and reminders are not shown, so their values are not asked for. They count only for how far a list is cut.
    return run({ ...prompt, tools: [], reminders: [] }, options);
  }
}

function reportMissing({ placeholders: names }: MissingValues, text: AgentText, report: Report): void {
  for (const name of names) {
    const use = textsOf(text)
      .flatMap(allSegmentsOf)
      .find((segment) => {
        const expr = exprIn(segment) ?? (segment.kind === 'tag' && exprOf(segment.when));
        return expr && placeholdersReadBy(expr).includes(name);
      });
    const written = use?.kind === 'placeholder' ? use.name : name;
    const isScalar = typeof (text.agent.placeholders.get(name)?.type ?? 'string') === 'string';
    const help = isScalar ? `pass \`--set ${written}=VALUE\`` : 'give it in a JSON file, with `--values FILE`';
    report({ code: 'usage-invalid', at: use?.origin, message: `\`${written}\` has no value`, help });
  }
}

/** Why the agent cannot be rendered as asked. */
function wrongTemplate({ agent, attachments }: AgentText, template: string | undefined): [string, string] | undefined {
  const names = ofKind('template', attachments).map(({ name }) => name);
  const choices = names.length ? `its templates are ${listOf(names, 20)}` : 'it has none';
  if (template !== undefined)
    return names.includes(template)
      ? undefined
      : [`\`${agent.name}\` has no template \`${template}\``, suggest(template, names, choices)];
  const hasOwnText = agent.entries.length || ofKind('message', agent.references).length;
  return hasOwnText ? undefined : [`\`${agent.name}\` has only templates, so one must be named`, choices];
}

/** An agent as the runtime renders it. What the runtime would throw for is reported, at its source if it has one. */
export function renderAgent(whole: AgentText, manifest: Manifest, given: Given, report: Report): Rendering | undefined {
  const text = forApplication(whole, manifest);
  const { template } = given;
  const [message, help] = wrongTemplate(text, template) ?? [];
  if (message) {
    report({ code: 'usage-invalid', message, help });
    return undefined;
  }
  const prompt = compiledPromptOf(text);
  try {
    const rendered = runPrompt(prompt, given, (own, options) =>
      template === undefined ? render(own, options) : { ...renderTemplate(own, template, options), messages: [] },
    );
    const { name, text: system, messages, truncated, escaped } = rendered;
    return { name, hash: hashOfPrompt(prompt), text: system, messages, truncated, escaped };
  } catch (error) {
    if (error instanceof MissingValues) {
      const attachments = text.attachments.filter(({ kind, name }) =>
        template ? name === template : kind === 'message',
      );
      reportMissing(error, { ...text, fragments: template ? [] : text.fragments, attachments }, report);
    } else if (error instanceof Error) {
      // The runtime checks each value's type as it reads it, limits loops, and refuses a template that is off.
      const advice = error instanceof TypeError && JSON_ADVICE;
      report({ code: 'usage-invalid', message: error.message, help: advice || undefined });
    } else throw error;
    return undefined;
  }
}

/** What a person reads of a rendering. A system prompt or a template alone is just its text. */
export function transcriptOf({ text, messages }: Pick<Rendering, 'text' | 'messages'>): string {
  if (!messages.length) return text;
  const turns = [...(text ? [{ role: 'system', content: text.replace(/\n$/, '') }] : []), ...messages];
  return turns.map(({ role, content }) => `--- ${role} ---\n${content}\n`).join('\n');
}
