import type { Trigger } from '../runtime/format.js';
import type { History } from './history.js';
import { summarisedTurns } from './summary.js';
import { asToolResult, type Call, type ToolResult, toolActivity } from './tool-activity.js';

/** What triggers look at. Turns are numbered from 1, and keep their numbers through compaction. */
export interface Situation {
  readonly turn: number;
  /** The turn of each failed result since the last success. */
  readonly failures: readonly number[];
  /** The turn of each call in the run of identical calls that ends with the newest. */
  readonly repeats: readonly number[];
  /** The tools that the newest reply calls. */
  readonly calledTools: readonly string[];
  readonly usedTokens: () => number;
}

export function situationOf(
  history: History,
  usedTokens: () => number,
  isFailure?: (result: ToolResult) => boolean,
): Situation {
  const earlierTurns = summarisedTurns(history);
  const turns = history.boundaries.length - 1;
  const turnOf = ({ turn }: { readonly turn: number }): number => earlierTurns + turn;

  const { calls, results } = toolActivity(history);
  const finished = results.filter((result) => result.status !== 'running');
  const newest = calls.slice(-1).map(signatureOf)[0];
  return {
    turn: earlierTurns + turns,
    failures: finalRun(finished, (result) => isFailure?.(asToolResult(result)) ?? result.status === 'failed').map(
      turnOf,
    ),
    repeats: finalRun(calls, (call) => signatureOf(call) === newest).map(turnOf),
    calledTools: calls.filter((call) => call.turn === turns).map((call) => call.name),
    usedTokens,
  };
}

/** For each trigger, the turn in which its threshold was crossed, or undefined if it does not hold now. */
export function crossings(
  { failedToolCalls, repeatedToolCalls, tokensOver, beforeTool, everyTurns }: Trigger,
  { turn, failures, repeats, calledTools, usedTokens }: Situation,
): { [kind in keyof Required<Trigger>]: number | undefined } {
  return {
    failedToolCalls: failedToolCalls === undefined ? undefined : failures[failedToolCalls - 1],
    repeatedToolCalls: repeatedToolCalls === undefined ? undefined : repeats[repeatedToolCalls - 1],
    // Masking rewrites the past, so the turn of this crossing is unknown. It is new only after a look found it below.
    tokensOver: tokensOver !== undefined && usedTokens() > tokensOver ? 0 : undefined,
    beforeTool: beforeTool?.some((name) => calledTools.includes(name)) ? turn : undefined,
    everyTurns: everyTurns !== undefined && turn >= everyTurns ? turn - (turn % everyTurns) : undefined,
  };
}

function finalRun<T>(items: readonly T[], belongs: (item: T) => boolean): T[] {
  return items.slice(items.findLastIndex((item) => !belongs(item)) + 1);
}

function signatureOf({ name, input }: Call): string {
  return `${name}\n${canonical(input)}`;
}

/** A model that repeats itself may still vary spacing and key order. */
function canonical(input: string): string {
  try {
    return JSON.stringify(JSON.parse(input, (_key, value: unknown) => withSortedKeys(value)));
  } catch {
    return input;
  }
}

function withSortedKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
