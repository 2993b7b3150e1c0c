import { findCut } from './find-cut.js';
import { type History, readHistory, visibleDialogue } from './history.js';
import type { Entry, Message } from './message.js';
import { assertAmounts } from './options.js';
import { summarisedTurns, summaryMessage } from './summary.js';
import { transcriptOf } from './transcript.js';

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
  const history = readHistory(messages);
  const { compactedTurns, cut } = findCut(history, keepTurns);
  if (compactedTurns === 0) return { messages: [...messages], compactedTurns };

  const { leading, replaced, kept } = divide(messages, history, cut);
  const turnsInSummary = summarisedTurns(history) + compactedTurns;
  const transcript = transcriptOf(visibleDialogue(history, 0, cut).filter((entry) => !entry.encryptedSummary));

  await archive?.([...messages]);
  const summary = await summarise({ prompt, messages: replaced, transcript });
  if (typeof summary !== 'string' || summary.trim() === '') {
    throw new Error('The summariser returned no text, so the history was not compacted.');
  }
  // A user message with text content is valid in every format.
  return { messages: [...leading, summaryMessage(summary, turnsInSummary) as M, ...kept], compactedTurns };
}

/** Sorts the messages into those that go before the summary, into it, and after it. */
function divide<M extends Message>(
  messages: readonly M[],
  history: History,
  cut: number,
): { leading: M[]; replaced: M[]; kept: M[] } {
  const { entries } = history;
  const opening = entries.findIndex(({ role }) => role !== 'instruction');
  const older = (test: (entry: Entry) => boolean | undefined): M[] =>
    messages.filter((_, index) => index >= opening && index < cut && test(entries[index] as Entry));
  const carried = [
    ...(successorsOfSummary(history) as M[]),
    ...older(({ role, temporary }) => role === 'instruction' && !temporary),
  ];
  // Anthropic takes a system message only between user input and a reply or the end. It has no developer role.
  const place = carried.some(({ role }) => role === 'system') ? endOfInput(history, cut) : cut;
  return {
    leading: [...messages.slice(0, opening), ...older((entry) => entry.encryptedSummary).slice(-1)],
    replaced: older(({ role }) => role !== 'instruction'),
    kept: [...messages.slice(cut, place), ...carried, ...messages.slice(place)],
  };
}

function successorsOfSummary({ entries, firstVisible }: History): Message[] {
  const parts = entries[firstVisible]?.parts ?? [];
  return parts.flatMap((part) => (part.kind === 'summary' && part.successor ? [part.successor] : []));
}

function endOfInput({ entries }: History, start: number): number {
  const end = entries.findIndex(({ role }, index) => index >= start && role !== 'input');
  return end < 0 ? entries.length : end;
}
