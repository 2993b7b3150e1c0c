import { isInstruction, type Message } from './message.js';
import { assertAmounts } from './options.js';
import { summarisedTurns, summaryMessage } from './summary.js';
import { toolActivity } from './tool-activity.js';
import { transcriptOf } from './transcript.js';
import { turnBoundaries } from './turns.js';

interface SummaryRequest<M> {
  readonly prompt: string;
  /** The messages that the summary replaces. */
  readonly messages: M[];
  /** The same messages as plain text. */
  readonly transcript: string;
}

export interface CompactOptions<M> {
  /** The summariser's system prompt. */
  readonly prompt: string;
  readonly summarise: (request: SummaryRequest<M>) => string | PromiseLike<string>;
  /** Receives the full history, and is awaited, before anything is summarised. */
  readonly archive?: (messages: M[]) => unknown;
  /** This many of the last turns stay as they are. Default 5. */
  readonly keepTurns?: number;
}

/** Replaces all but the last turns with a summary. Rejects if either callback fails. */
export async function compact<M extends Message>(
  messages: readonly M[],
  { prompt, summarise, archive, keepTurns = 5 }: CompactOptions<M>,
): Promise<{ messages: M[]; compactedTurns: number }> {
  assertAmounts({ keepTurns });
  if (typeof prompt !== 'string')
    throw new TypeError('The option prompt must be a string, such as render(agent).text.');
  const { compactedTurns, cut } = findCut(messages, keepTurns);
  if (compactedTurns === 0) return { messages: [...messages], compactedTurns };

  const opening = messages.findIndex((message) => !isInstruction(message));
  const leading = messages.slice(0, opening);
  const older = messages.slice(opening, cut);
  const replaced = older.filter((message) => !isInstruction(message));
  const kept = [...older.filter(isInstruction), ...messages.slice(cut)];
  const turnsInSummary = summarisedTurns(messages) + compactedTurns;
  const transcript = transcriptOf(replaced);

  await archive?.([...messages]);
  const summary = await summarise({ prompt, messages: replaced, transcript });
  if (typeof summary !== 'string' || summary.trim() === '') {
    throw new Error('The summariser returned no text, so the history was not compacted.');
  }
  // A user message with text content is valid for both providers.
  return { messages: [...leading, summaryMessage(summary, turnsInSummary) as M, ...kept], compactedTurns };
}

/** The latest turn boundary that keeps enough turns and lies between no call and its result, present or to come. */
function findCut(messages: readonly Message[], keepTurns: number): { compactedTurns: number; cut: number } {
  const { calls, results } = toolActivity(messages);
  const endOfCall = new Map(
    results.map(({ call, status, messageIndex }) => [call, status === 'running' ? Infinity : messageIndex]),
  );
  const splitsCall = (index: number): boolean =>
    calls.some((call) => call.messageIndex < index && index <= (endOfCall.get(call) ?? Infinity));

  const boundaries = turnBoundaries(messages);
  const lastAllowed = boundaries.length - 1 - keepTurns;
  const turn = boundaries.findLastIndex((index, position) => position <= lastAllowed && !splitsCall(index));
  return { compactedTurns: Math.max(turn, 0), cut: boundaries[turn] ?? 0 };
}
