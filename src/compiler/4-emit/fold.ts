import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { ExpandedFragment } from '../model/agent.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Prompt } from '../model/output.js';
import type { Segment } from '../model/segments.js';
import { countPieces } from '../tokens/count-pieces.js';

export function endingOf(agent: AgentSpec): string {
  return agent.trims ? '\n' : '';
}

/** Joins the fragments that are in with the default flags. */
export function fold(fragments: readonly ExpandedFragment[], agent: AgentSpec, space: FlagSpace): Prompt {
  const active = fragments.filter(({ when, text }) => space.holds(when) && (text || !agent.trims));
  return joinFragments(active, agent);
}

export function joinFragments(active: readonly ExpandedFragment[], agent: AgentSpec): Prompt {
  const segments: Segment[] = [];
  let start = 0;
  const placed = active.map((fragment, index) => {
    const glue = index < active.length - 1 ? agent.separator : endingOf(agent);
    for (const segment of fragment.segments) segments.push(segment);
    if (glue) segments.push({ kind: 'separator', text: glue });
    const each = { fragment, start, glue, text: fragment.text + glue };
    start += each.text.length;
    return each;
  });
  return { placed, segments, text: placed.map(({ text }) => text).join('') };
}

/** Each fragment's tokens, with the separator after it. Those of the prompt's own fragments add up to its exact count. */
export function weigh(
  fragments: readonly ExpandedFragment[],
  prompt: Prompt,
  agent: AgentSpec,
  count: CountTokens,
): Map<ExpandedFragment, number> {
  const shares = countPieces(
    // Counting copies a joined string, and the prompt would keep that copy of its own `text`.
    prompt.placed.map(({ fragment, glue }) => fragment.text + glue),
    count,
  );
  const inPrompt = new Map(prompt.placed.map(({ fragment }, index) => [fragment, shares[index]]));
  return new Map(
    fragments.map((fragment) => [fragment, inPrompt.get(fragment) ?? count(fragment.text + agent.separator)]),
  );
}

export function tokensOf({ placed }: Prompt, weights: ReadonlyMap<ExpandedFragment, number>): number {
  return placed.reduce((sum, { fragment }) => sum + (weights.get(fragment) ?? 0), 0);
}
