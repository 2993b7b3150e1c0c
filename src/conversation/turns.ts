import { type Message, partsOf } from './message.js';

/**
 * A turn is one reply of the model, with the input before it and the results of its tool calls. Counting replies,
 * not user messages, gives an agent's long run on a single request as many turns as it has tool rounds.
 *
 * Returns the index at which each turn starts, and then the index of the input that has no reply yet.
 */
export function turnBoundaries(messages: readonly Message[]): number[] {
  const boundaries: number[] = [];
  let endOfTurn = 0;
  for (const [index, message] of messages.entries()) {
    const isReply = message.role === 'assistant';
    if (isReply && messages[index - 1]?.role !== 'assistant') boundaries.push(endOfTurn);
    if (isReply || partsOf(message).some((part) => part.kind === 'result')) endOfTurn = index + 1;
  }
  return [...boundaries, endOfTurn];
}

export function startOfLastTurns(messages: readonly Message[], count: number): number {
  return turnBoundaries(messages).at(-count - 1) ?? 0;
}
