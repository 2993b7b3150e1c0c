import { reservedFor } from '../compiler/checks/budgets.js';
import type { BuiltAgent } from '../compiler/compile-agent.js';
import { describeCase, flagsIn } from '../compiler/conditions/logic.js';
import { firstPlaceholder, tokensBefore } from '../compiler/fold/prefix.js';
import type { Slot } from '../compiler/link/link.js';
import type { CountTokens } from '../compiler/tokens/tokenizer.js';
import type { Attachment } from '../compiler/tools/attach.js';
import { positionAt } from '../source/source-file.js';

export interface ExplainedSection {
  readonly section: string;
  readonly file: string;
  readonly layer: string;
  readonly category: string;
  /** Its first line in system_prompt.md. */
  readonly line: number;
  readonly tokens: number;
  readonly reserved: number;
  /** The conditions that let it in; empty if it is always in. */
  readonly reason: string;
}

export interface ExplainedAttachment {
  readonly name: string;
  readonly file: string;
  readonly tokens: number;
  /** With the default flags. */
  readonly isActive: boolean;
}

export interface Explanation {
  readonly agent: string;
  readonly tokens: number;
  readonly sections: readonly ExplainedSection[];
  readonly leftOut: readonly { readonly file: string; readonly reason: string }[];
  readonly tools: readonly ExplainedAttachment[];
  readonly reminders: readonly ExplainedAttachment[];
  /** `used` is the worst case, and `worstCase` names it. */
  readonly budgets: readonly {
    readonly category: string;
    readonly limit: number;
    readonly used: number;
    readonly reserved: number;
    readonly worstCase: string;
  }[];
  /** The text before the first run-time placeholder, which is the same in every request. */
  readonly cacheablePrefix: {
    readonly tokens: number;
    readonly endsAt?: { readonly placeholder: string; readonly file: string; readonly line: number };
  };
}

function reasonOut({ clauses }: Slot, { space }: BuiltAgent): string {
  const failed = clauses.filter(({ when }) => !space.holds(when));
  const reasons = failed.map(({ when, reason }) => {
    const text = reason.startsWith('when') ? `only ${reason}` : reason.replace(/^unless/, 'not when');
    return flagsIn(when).some((flag) => flag !== 'target') ? `${text} (decided at run time)` : text;
  });
  return reasons.join('; ') || 'it is empty';
}

function cacheablePrefix({ prompt, weights, tokens }: BuiltAgent, count: CountTokens): Explanation['cacheablePrefix'] {
  const first = firstPlaceholder(prompt);
  if (!first) return { tokens };
  const { name, origin } = first.segment;
  const endsAt = { placeholder: name, file: origin.source.path, line: positionAt(origin.source, origin.start).line };
  return { tokens: tokensBefore(first.offset, prompt, weights, count), endsAt };
}

export function explain(built: BuiltAgent, count: CountTokens): Explanation {
  const { prompt, linked, space } = built;
  const output = { path: '', text: prompt.text };
  const included = new Set(prompt.pieces.map(({ part }) => part.slot));
  const attachment = ({ name, declared, tokens, when }: Attachment): ExplainedAttachment => ({
    name,
    file: declared.ref.path,
    tokens,
    isActive: space.holds(when),
  });
  return {
    agent: built.name,
    tokens: built.tokens,
    sections: prompt.pieces.map(({ part, start }) => ({
      section: part.slot.section,
      file: part.slot.ref.path,
      layer: part.slot.ref.layer.path || '.',
      category: part.slot.category,
      line: positionAt(output, start).line,
      tokens: built.weights.get(part) ?? 0,
      reserved: reservedFor(part),
      reason: part.slot.clauses
        .map(({ reason }) => reason)
        .filter((reason) => /^(?:when|unless) /.test(reason))
        .join(', '),
    })),
    leftOut: [
      ...linked.slots
        .filter((slot) => !included.has(slot))
        .map((slot) => ({ file: slot.ref.path, reason: reasonOut(slot, built) })),
      ...linked.absent.map(({ path }) => ({ file: path.value, reason: 'optional, and matches no file' })),
    ],
    tools: built.tools.map(attachment),
    reminders: built.reminders.map(attachment),
    budgets: built.budgets.map(({ category, limit, used, reserved, values }) => ({
      category,
      limit,
      used,
      reserved,
      worstCase: describeCase(values).replace(' when ', ''),
    })),
    cacheablePrefix: cacheablePrefix(built, count),
  };
}
