import { positionAt } from '../../base/source-file.js';
import { reservedFor } from '../../compiler/index.js';
import type { Attachment, BuiltAgent, ListedFragment } from '../../compiler/model.js';
import { describeCase, flagsIn, ofKind } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { type ExplainedBranch, explainBranches } from './branches.js';
import { type CacheablePrefix, cacheablePrefix } from './cacheable-prefix.js';
import type { Unreached } from './unreached.js';

interface ExplainedSection {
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
  readonly templates: readonly ExplainedAttachment[];
  /** Each is named by its role. */
  readonly messages: readonly ExplainedAttachment[];
  readonly branches: readonly ExplainedBranch[];
  /** What none of the agent's cases comes to. Absent if it has none. */
  readonly unreached?: readonly Unreached[];
  /** `used` is the worst case, and `worstCase` names it. */
  readonly budgets: readonly {
    readonly category: string;
    readonly limit: number;
    readonly used: number;
    readonly reserved: number;
    readonly worstCase: string;
  }[];
  /** The text that a provider can cache from one request to the next. */
  readonly cacheablePrefix: CacheablePrefix;
}

function reasonOut({ clauses, parsed }: ListedFragment, { space }: BuiltAgent): string {
  const failed = clauses.filter(({ when }) => !space.holds(when));
  const reasons = failed.map(({ when, reason }) => {
    const text = reason.startsWith('when') ? `only ${reason}` : reason.replace(/^unless/, 'not when');
    return flagsIn(when).some((flag) => flag !== 'target') ? `${text} (decided at run time)` : text;
  });
  return reasons.join('; ') || (parsed.hasTags ? 'none of its branches is on' : 'it is empty');
}

export function explain(built: BuiltAgent, count: CountTokens): Explanation {
  const { prompt, linked, space } = built;
  const output = { path: '', text: prompt.text };
  const included = new Set(prompt.placed.map(({ fragment }) => fragment.listed));
  const attachment = ({ name, declared, tokens, when }: Attachment): ExplainedAttachment => ({
    name,
    file: declared.ref.path,
    tokens,
    isActive: space.holds(when),
  });
  return {
    agent: built.name,
    tokens: built.tokens,
    sections: prompt.placed.map(({ fragment, start }) => ({
      section: fragment.listed.section,
      file: fragment.listed.ref.path,
      layer: fragment.listed.ref.layer.path || '.',
      category: fragment.listed.category,
      line: positionAt(output, start).line,
      tokens: built.weights.get(fragment) ?? 0,
      reserved: reservedFor(fragment),
      reason: fragment.listed.clauses
        .map(({ reason }) => reason)
        .filter((reason) => /^(?:when|unless) /.test(reason))
        .join(', '),
    })),
    leftOut: [
      ...linked.list
        .filter((listed) => !included.has(listed))
        .map((listed) => ({ file: listed.ref.path, reason: reasonOut(listed, built) })),
      ...linked.absent.map(({ path }) => ({ file: path.value, reason: 'optional, and matches no file' })),
    ],
    tools: ofKind('tool', built.attachments).map(attachment),
    reminders: ofKind('reminder', built.attachments).map(attachment),
    templates: ofKind('template', built.attachments).map(attachment),
    messages: ofKind('message', built.attachments).map(attachment),
    branches: explainBranches(built),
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
