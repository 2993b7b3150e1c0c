import type { History } from './history.js';
import { type CallPart, type ResultPart, textOf } from './message.js';

interface Placed {
  readonly messageIndex: number;
  /** Counted from 1 at the start of the history. */
  readonly turn: number;
}

export interface Call extends CallPart, Placed {
  readonly caller: Call | undefined;
}

export interface Result extends ResultPart, Placed {
  readonly call: Call | undefined;
}

/** A tool result as callbacks see it. */
export interface ToolResult {
  /** The id of the call. */
  readonly id: string;
  /** The name of the tool. */
  readonly name: string;
  readonly text: string;
  /** As the message holds it, images included. */
  readonly content: unknown;
}

/** Every call and result in order, with each result tied to its call. */
export function toolActivity({ entries, boundaries }: History): { calls: Call[]; results: Result[] } {
  const calls: Call[] = [];
  const results: Result[] = [];
  // Some servers number calls from zero in every reply, or give all one id. So an id means the calls of the latest
  // turn that had it, and they are answered in order.
  const latest = new Map<unknown, { calls: Call[]; answered: number }>();
  let turn = 0;
  for (const [messageIndex, { parts }] of entries.entries()) {
    if (turn < boundaries.length - 1 && messageIndex === boundaries[turn]) turn++;
    for (const part of parts) {
      if (part.kind === 'call') {
        const call = { messageIndex, turn, caller: latest.get(part.callerId)?.calls.at(-1), ...part };
        calls.push(call);
        const group = latest.get(call.id);
        if (group?.calls[0]?.turn === turn) group.calls.push(call);
        else latest.set(call.id, { calls: [call], answered: 0 });
      } else if (part.kind === 'result') {
        const group = latest.get(part.callId);
        results.push({ messageIndex, turn, call: group?.calls[group.answered] ?? group?.calls.at(-1), ...part });
        if (group && part.status !== 'running') group.answered++;
      }
    }
  }
  return { calls, results };
}

export function asToolResult({ callId, call, parts, content }: Result): ToolResult {
  return { id: callId, name: call?.name ?? '', text: textOf(parts), content };
}
