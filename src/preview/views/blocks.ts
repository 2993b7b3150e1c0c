import { type Attachment, type BuiltAgent, ofKind, SourceMap } from '../../compiler/model.js';
import type { Explanation } from '../../report/explain/explain.js';
import type { Block } from '../api.js';
import { runsOf } from '../runs.js';
import type { Variant } from '../variant.js';
import { branchesOf } from './branches.js';

export type UnchangedBlock = Omit<Block, 'change'>;

/** The chosen template, or else the messages that are sent. */
export function attachmentsShown({ attachments, space }: BuiltAgent, template: string): Attachment[] {
  if (template) return ofKind('template', attachments).filter(({ name }) => name === template);
  return ofKind('message', attachments).filter(({ when }) => space.holds(when));
}

/** The system prompt's fragments and then the messages, or one template. */
export function blocksOf({ chosen }: Variant, sections: Explanation['sections'], template: string): UnchangedBlock[] {
  const segments = new SourceMap(chosen.prompt.segments);
  const fragments = (template ? [] : chosen.prompt.placed).flatMap(({ fragment, start, text }, index) => {
    const section = sections[index];
    if (!section) return [];
    return {
      ...section,
      runs: runsOf(segments.slice(start, start + text.length)),
      includes: [...fragment.includes.keys()].map(({ source }) => source.path),
      branches: branchesOf(fragment, chosen),
    };
  });
  const attached = attachmentsShown(chosen, template).map((each) => ({
    section: each.name,
    file: each.declared.ref.path,
    layer: '',
    category: `${each.kind}s`,
    line: 1,
    tokens: each.tokens,
    reserved: 0,
    reason: '',
    role: template ? each.kind : each.name,
    runs: runsOf(each.segments),
    includes: [],
    branches: branchesOf(each, chosen),
  }));
  return [...fragments, ...attached];
}
