import { type Message, partsOf, textOf } from './message.js';

/** The tag records how many turns the summary stands for, so that turns keep their numbers after compaction. */
export function summaryMessage(summary: string, turns: number): Message {
  return { role: 'user', content: `<conversation-summary turns="${turns}">\n${summary}\n</conversation-summary>` };
}

export function summarisedTurns(messages: readonly Message[]): number {
  const first = messages.find((message) => message.role === 'user');
  return Number(/^<conversation-summary turns="(\d+)">/.exec(first ? textOf(partsOf(first)) : '')?.[1] ?? 0);
}
