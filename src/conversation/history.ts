import { readMessage } from './formats/read-message.js';
import type { Entry, Message } from './message.js';

/** One entry for each message, and where the turns lie. */
export interface History {
  readonly entries: readonly Entry[];
  /** The index at which each turn starts, and then the index of the input that has no reply yet. */
  readonly boundaries: readonly number[];
  /** The index of the provider's newest summary, or 0. The model sees no dialogue before it. */
  readonly firstVisible: number;
}

export function readHistory(messages: readonly Message[]): History {
  if (!Array.isArray(messages)) throw new TypeError('Expected an array of messages.');
  const entries = messages.map(readMessage);
  const summarised = entries.findLastIndex(({ parts }) => parts.some(({ kind }) => kind === 'summary'));
  return { entries, boundaries: turnBoundaries(entries), firstVisible: Math.max(summarised, 0) };
}

/** The entries between two indexes as the model sees them, without the instructions. */
export function visibleDialogue({ entries, firstVisible }: History, start = 0, end = entries.length): Entry[] {
  return entries
    .slice(Math.max(start, firstVisible), end)
    .filter(({ role }) => role !== 'instruction')
    .map((entry) => {
      const summary = entry.parts.findLastIndex(({ kind }) => kind === 'summary');
      return summary > 0 ? { ...entry, parts: entry.parts.slice(summary) } : entry;
    });
}

export function instructionsOf({ entries }: History): Entry[] {
  return entries.filter(({ role }) => role === 'instruction');
}

export function startOfLastTurns({ boundaries }: History, count: number): number {
  return boundaries.at(-count - 1) ?? 0;
}

/**
 * A turn is one reply of the model, with the input before it and the results of its tool calls. Counting replies,
 * not user messages, gives an agent's long run on a single request as many turns as it has tool rounds.
 */
function turnBoundaries(entries: readonly Entry[]): number[] {
  const boundaries: number[] = [];
  let endOfTurn = 0;
  for (const [index, { role }] of entries.entries()) {
    if (role === 'reply' && entries[index - 1]?.role !== 'reply') boundaries.push(endOfTurn);
    if (role === 'reply' || role === 'tool') endOfTurn = index + 1;
  }
  return [...boundaries, endOfTurn];
}
