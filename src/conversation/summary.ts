import type { History } from './history.js';
import { type Message, textOf } from './message.js';

/** The tag records how many turns the summary stands for, so that turns keep their numbers after compaction. */
export function summaryMessage(summary: string, turns: number): Message {
  return { role: 'user', content: `<conversation-summary turns="${turns}">\n${summary}\n</conversation-summary>` };
}

export function summarisedTurns({ entries }: History): number {
  const first = entries.find(({ label }) => label === 'user');
  return Number(/^<conversation-summary turns="(\d+)">/.exec(textOf(first?.parts ?? []))?.[1] ?? 0);
}
