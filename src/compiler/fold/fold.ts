import type { FlagSpace } from '../conditions/search.js';
import type { AgentSpec } from '../manifest/model.js';
import { countPieces } from '../tokens/count-pieces.js';
import type { CountTokens } from '../tokens/tokenizer.js';
import type { Part, Passage } from './parts.js';
import type { Segment } from './segments.js';

export interface Piece {
  readonly part: Part;
  /** Where the part starts in the prompt. */
  readonly start: number;
  /** The part and the separator or final newline after it. */
  readonly text: string;
}

/** One prompt: the parts whose conditions hold, joined. */
export interface Prompt extends Passage {
  readonly pieces: readonly Piece[];
}

export function endingOf(agent: AgentSpec): string {
  return agent.trims ? '\n' : '';
}

/** Joins the parts that are in with the default flags. */
export function fold(parts: readonly Part[], agent: AgentSpec, space: FlagSpace): Prompt {
  const active = parts.filter(({ when }) => space.holds(when));
  const segments: Segment[] = [];
  let start = 0;
  const pieces = active.map((part, index) => {
    const glue = index < active.length - 1 ? agent.separator : endingOf(agent);
    for (const segment of part.segments) segments.push(segment);
    if (glue) segments.push({ kind: 'separator', text: glue });
    const piece = { part, start, text: part.text + glue };
    start += piece.text.length;
    return piece;
  });
  return { pieces, segments, text: pieces.map(({ text }) => text).join('') };
}

/** Each part's tokens, with the separator after it. Those of the prompt's own parts add up to its exact count. */
export function weigh(parts: readonly Part[], prompt: Prompt, agent: AgentSpec, count: CountTokens): Map<Part, number> {
  const shares = countPieces(
    prompt.pieces.map(({ text }) => text),
    count,
  );
  const inPrompt = new Map(prompt.pieces.map(({ part }, index) => [part, shares[index]]));
  return new Map(parts.map((part) => [part, inPrompt.get(part) ?? count(part.text + agent.separator)]));
}

export function tokensOf({ pieces }: Prompt, weights: ReadonlyMap<Part, number>): number {
  return pieces.reduce((sum, { part }) => sum + (weights.get(part) ?? 0), 0);
}
