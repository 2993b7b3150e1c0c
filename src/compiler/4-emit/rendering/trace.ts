// Runs the runtime with a probe before each segment. A probe is a test that writes nothing, so the text stays the same.
import type { Span } from '../../../base/source-file.js';
import { apply } from '../../../runtime/expr/expr.js';
import type { Template, TemplateNode } from '../../../runtime/format.js';
import { getByName } from '../../../runtime/get-by-name.js';
import type { Attempt } from '../../../runtime/write/attempt.js';
import type { Draft } from '../../../runtime/write/draft.js';
import { fill } from '../../../runtime/write/fill.js';
import { textIfOn, writeTexts } from '../../../runtime/write/texts.js';
import type { AgentText, Attachment, ExpandedFragment } from '../../model/agent.js';
import { ofKind, type TextKind } from '../../model/manifest.js';
import { type Segment, SourceMap } from '../../model/segments.js';
import { compiledPromptOf } from '../compiled-prompt.js';
import { DataOrigins } from '../json.js';
import type { Given } from './given.js';
import { runPrompt } from './render-agent.js';

type Text = ExpandedFragment | Attachment;

/** No filter of an application can have this name. */
const PROBE = '?';

export interface Trace {
  /** The texts that were written, each as its segments with the values in them. */
  readonly written: ReadonlyMap<Text, readonly Segment[]>;
  /** The tags whose branch or loop was entered. */
  readonly entered: readonly Span[];
}

interface Mark {
  readonly of: Segment | Text;
  readonly offset: number;
}

/** A draft's segments, as far as `kept` of its text goes into the result. */
function segmentsOf({ text }: Draft, marks: readonly Mark[], kept: string): Segment[] {
  const segments = marks.flatMap(({ of, offset }, index): Segment[] => {
    const own = text.slice(offset, marks[index + 1]?.offset);
    return own && !('segments' in of) ? [{ ...of, text: own }] : [];
  });
  const start = text.indexOf(kept);
  return kept ? new SourceMap(segments).slice(start, start + kept.length) : [];
}

/** `text` is the agent for an application, and renders without an error for what is given. */
export function traceAgent(text: AgentText, given: Given): Trace {
  const probed: (Segment | Text)[] = [];
  const probe = (of: Segment | Text): TemplateNode => ({
    when: apply('filter', { value: probed.push(of) - 1 }, { value: PROBE }),
    text: [],
  });
  const prompt = compiledPromptOf(text, new DataOrigins(), probe);
  const named = <Entry>(entries: readonly Entry[] = [], texts: readonly Text[], key: keyof Entry): Entry[] =>
    entries.map((entry, index) => ({ ...entry, [key]: [probe(texts[index] as Text), ...(entry[key] as Template)] }));
  const attached = (kind: TextKind): Attachment[] => ofKind(kind, text.attachments);
  const withOwners = {
    ...prompt,
    sections: named(prompt.sections, text.fragments, 'text'),
    tools: named(prompt.tools, attached('tool'), 'description'),
    reminders: named(prompt.reminders, attached('reminder'), 'text'),
    templates: named(prompt.templates, attached('template'), 'text'),
    messages: named(prompt.messages, attached('message'), 'text'),
  };

  return runPrompt(withOwners, given, (agent, options) => {
    let onProbe = (_id: string): void => {};
    const note = (id: string): string => {
      onProbe(id);
      return '';
    };
    const traceOnce = (attempt: Attempt): Trace => {
      const marks = new Map<Draft, Mark[]>();
      const written = new Map<Text, readonly Segment[]>();
      const entered = new Set<Span>();
      let title: readonly Segment[] = [];
      onProbe = (id): void => {
        const { draft } = attempt;
        const of = probed[Number(id)] as Segment | Text;
        if (!marks.has(draft)) marks.set(draft, []);
        if (!('segments' in of) && of.kind === 'tag') entered.add(of.origin);
        else marks.get(draft)?.push({ of, offset: draft.text.length });
      };
      attempt.onTake = (draft, kept): void => {
        const own = marks.get(draft) ?? [];
        const segments = segmentsOf(draft, own, kept);
        const owner = own[0]?.of;
        // A title has no owner, and is taken just before the text under it.
        if (owner && 'segments' in owner) written.set(owner, [...title, ...segments]);
        title = owner && 'segments' in owner ? [] : segments;
      };
      const template =
        given.template === undefined ? undefined : getByName(agent.templates ?? [], given.template, 'template');
      if (template) textIfOn(attempt, template, template.text);
      else writeTexts(attempt);
      return { written, entered: [...entered] };
    };
    return fill(agent, { ...options, filters: { ...options.filters, [PROBE]: note } }, traceOnce).result;
  });
}
