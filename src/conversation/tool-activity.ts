import { type CallPart, type Message, partsOf, type ResultPart, textOf } from './message.js';

export interface Call extends CallPart {
  readonly messageIndex: number;
}

export interface Result extends ResultPart {
  readonly messageIndex: number;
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
export function toolActivity(messages: readonly Message[]): { calls: Call[]; results: Result[] } {
  const calls: Call[] = [];
  const results: Result[] = [];
  // Some servers number calls from zero in every reply, so an id means the latest call that had it.
  const latestCalls = new Map<string, Call>();
  for (const [messageIndex, message] of messages.entries()) {
    for (const part of partsOf(message)) {
      if (part.kind === 'call') {
        const call = { ...part, messageIndex };
        calls.push(call);
        latestCalls.set(call.id, call);
      } else if (part.kind === 'result') {
        results.push({ ...part, messageIndex, call: latestCalls.get(part.callId) });
      }
    }
  }
  return { calls, results };
}

export function asToolResult({ callId, call, parts, content }: Result): ToolResult {
  return { id: callId, name: call?.name ?? '', text: textOf(parts), content };
}
