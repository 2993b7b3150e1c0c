import { type History, startOfLastTurns } from './history.js';
import { type Call, toolActivity } from './tool-activity.js';

/** No cut may fall after the first index and at or before the last. */
type Span = readonly [first: number, last: number];

/** A longer run of calls after one reasoning item is taken to be several replies. */
const MAX_PARALLEL_CALLS = 32;

/** The latest turn boundary that keeps enough turns and parts no messages that need each other. */
export function findCut(history: History, keepTurns: number): { compactedTurns: number; cut: number } {
  const { entries, boundaries, firstVisible } = history;
  const reach = entries.map(() => 0);
  for (const [first, last] of [...callSpans(history), ...reasoningSpans(history)]) {
    reach[first] = Math.max(reach[first] ?? 0, last);
  }
  for (const [index, last] of reach.entries()) reach[index] = Math.max(last, reach[index - 1] ?? 0);

  const lastAllowed = boundaries.length - 1 - keepTurns;
  // A summary that stood before the provider's own would never be read.
  const turn = boundaries.findLastIndex(
    (index, position) => position <= lastAllowed && index > firstVisible && index > (reach[index - 1] ?? 0),
  );
  return { compactedTurns: Math.max(turn, 0), cut: boundaries[turn] ?? 0 };
}

/** From each call to its result, present or to come. */
function callSpans(history: History): Span[] {
  const { calls, results } = toolActivity(history);
  const lastTurn = startOfLastTurns(history, 1);
  // A call that has no result although the model has replied again was interrupted, and will get none.
  const ends = new Map<Call, number>(calls.map((call) => [call, call.messageIndex >= lastTurn ? Infinity : 0]));
  for (const { call, status, messageIndex } of results) {
    if (call) ends.set(call, status === 'running' ? Infinity : messageIndex);
  }
  return calls.flatMap((call): Span[] => {
    const { messageIndex, caller } = call;
    const own: Span = [messageIndex, ends.get(call) ?? 0];
    if (!caller) return [own];
    // A program that has made a call in the last turn may go on, even when that call has its result.
    const goesOn = messageIndex >= lastTurn && !ends.get(caller);
    return [own, [caller.messageIndex, goesOn ? Infinity : messageIndex]];
  });
}

/** Many loops add each of a reply's parallel calls together with its result, which looks like several turns. */
function reasoningSpans({ entries }: History): Span[] {
  const spans: Span[] = [];
  let reasoning: number | undefined;
  let calls = 0;
  for (const [index, { role, parts, leadsCalls }] of entries.entries()) {
    if (leadsCalls) [reasoning, calls] = [index, 0];
    else if (role === 'input') reasoning = undefined;
    else if (reasoning !== undefined && parts.some(({ kind }) => kind === 'call') && ++calls <= MAX_PARALLEL_CALLS) {
      spans.push([reasoning, index]);
    }
  }
  return spans;
}
