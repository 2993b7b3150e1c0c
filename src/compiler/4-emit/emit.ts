import { normalizeLineEnds } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import type { Destination, PlacedTarget } from '../2-link/destinations.js';
import type { Attachment } from '../3-expand/attach.js';
import { type ExpandedFragment, type MappedText, mappedText } from '../3-expand/fragments.js';
import { assume, TARGET, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec } from '../model/manifest.js';
import { joinSegments, type Segment } from '../model/segments.js';
import { fold, type Prompt } from './fold.js';

export interface Output extends Destination {
  readonly content: string;
  /** Their texts, joined, are `content`. */
  readonly segments: readonly Segment[];
  /** Present if the content is only a block in a file of the user's. */
  readonly managed?: { readonly maxBytes: number | undefined } | undefined;
  /** The prompt that it holds, before any escapes. */
  readonly prompt: Prompt;
}

export interface AgentText {
  readonly agent: AgentSpec;
  readonly space: FlagSpace;
  readonly fragments: readonly ExpandedFragment[];
  readonly tools: readonly Attachment[];
  readonly reminders: readonly Attachment[];
}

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

/** Writes an agent for one target. */
export function emit(text: AgentText, placed: PlacedTarget, report: Report): Emitted {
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
    const contents = target.write({ agent, options, path, prompt, fragments, tools, reminders, report });
    const managed = target.managed?.(options, path);
    return files.map((file, index) => {
      const segments = contents[index] ?? [];
      return { ...file, content: joinSegments(segments), segments, prompt, managed };
    });
  });
  return { fragments, prompt, outputs };
}
