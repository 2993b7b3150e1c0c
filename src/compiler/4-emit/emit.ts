import { normalizeLineEnds } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import { assume, TARGET, type When } from '../model/conditions.js';
import type { Destination, Output, PlacedTarget, Prompt } from '../model/output.js';
import type { Project } from '../model/project.js';
import { joinSegments, type MappedText, mappedText, type Segment } from '../model/segments.js';
import { fold } from './fold.js';

export interface Emitted {
  readonly fragments: readonly ExpandedFragment[];
  readonly prompt: Prompt;
  readonly outputs: readonly Output[];
}

/** The items that can be in, for one target. */
export function forTarget<Item extends { readonly when: When }>(items: readonly Item[], target: string): Item[] {
  const values = new Map([[TARGET, target]]);
  return items.map((item) => ({ ...item, when: assume(item.when, values) })).filter(({ when }) => when !== false);
}

export function refuseJinja(mappedTexts: readonly MappedText[], reader: string, report: Report): void {
  for (const { segments } of mappedTexts) {
    const tag = segments.find(({ kind }) => kind === 'jinja');
    const help = 'only kimi-cli runs Jinja: keep the fragment to it with `when: { target: kimi-cli }`, or use flags';
    if (tag)
      report({
        code: 'target-invalid',
        at: tag.origin,
        message: `${reader} cannot use a \`template: jinja\` fragment`,
        help,
      });
  }
}

function inRuntimeSpelling(segment: Segment, { name, target, options }: PlacedTarget, report: Report): Segment {
  if (segment.kind !== 'placeholder') return segment;
  const { placeholder, origin, includedAt } = segment;
  const variable = target.variable?.(placeholder, options);
  if (variable) return { ...segment, text: variable };
  if (placeholder.default !== undefined)
    return { kind: 'generated', text: normalizeLineEnds(placeholder.default), origin, includedAt };
  report({
    code: 'placeholder-unsupported',
    at: origin,
    message: `${name} has no variable for \`${segment.name}\``,
    related: [{ at: options.keyAt, message: 'the target is asked for here' }],
    help: `give it a \`default\` under \`placeholders\`, fill it under \`vars\`, or leave the fragment out with \`unless: { target: ${name} }\``,
  });
  return segment;
}

export function emitSystemPrompt({ fragments, agent, space }: AgentText, file: Destination | undefined): Emitted {
  const prompt = fold(fragments, agent, space);
  return {
    fragments,
    prompt,
    outputs: file ? [{ ...file, content: prompt.text, segments: prompt.segments, prompt }] : [],
  };
}

/** Writes an agent for one target. */
export function emit(
  text: AgentText,
  placed: PlacedTarget,
  { exists, manifest: { features } }: Project,
  report: Report,
): Emitted {
  const { agent, space } = text;
  const { name, target, options } = placed;
  const reachable = forTarget(text.fragments, name);
  const fragments = target.isRenderedLater
    ? reachable
    : reachable
        .filter(({ when }) => space.holds(when))
        .map((fragment) => ({
          ...fragment,
          when: true,
          ...mappedText(fragment.segments.map((segment) => inRuntimeSpelling(segment, placed, report))),
        }));
  const [tools, reminders] = [forTarget(text.tools, name), forTarget(text.reminders, name)];
  if (!target.runsJinja)
    refuseJinja(target.isRenderedLater ? [...fragments, ...tools, ...reminders] : fragments, name, report);

  const prompt = fold(fragments, agent, space);
  const outputs = placed.fileSets.flatMap((files) => {
    const path = files[0]?.path ?? '';
    const contents = target.write({
      agent,
      features,
      options,
      path,
      prompt,
      fragments,
      tools,
      reminders,
      exists,
      report,
    });
    const managed = target.managed?.(options, path);
    return files.map((file, index) => {
      const segments = contents[index] ?? [];
      return { ...file, content: joinSegments(segments), segments, prompt, managed };
    });
  });
  return { fragments, prompt, outputs };
}
