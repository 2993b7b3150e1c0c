import { type History, readHistory, startOfLastTurns } from './history.js';
import { fieldsOf, type Message, textOf } from './message.js';
import { assertAmounts } from './options.js';
import { type CountOptions, sum, tokensOfParts, tokensOfText } from './tokens.js';
import { asToolResult, type Result, type ToolResult, toolActivity } from './tool-activity.js';

export interface MaskLimits {
  /** Results in this many of the last turns stay. Default 10. */
  readonly keepTurns?: number;
  /** This many tokens of the newest results stay, whatever their turn. Default 40,000. */
  readonly keepTokens?: number;
  /** Nothing changes unless this much is freed, since any change costs the provider's cache. Default 20,000. */
  readonly minFreedTokens?: number;
}

export interface MaskOptions extends MaskLimits, CountOptions {
  /** Saves a result before it is masked, and returns a short reference, such as a path, for the marker. */
  readonly store?: (result: ToolResult) => string | PromiseLike<string>;
}

interface MaskPlan {
  readonly targets: readonly { readonly result: Result; readonly tokens: number }[];
  readonly freedTokens: number;
}

const MARKER_START = '[Old tool result removed';

/** Replaces the content of old tool results with a short marker. Calls, text and reasoning stay. */
export async function maskToolResults<M extends Message>(
  messages: readonly M[],
  options: MaskOptions = {},
): Promise<{ messages: M[]; maskedResults: number; freedTokens: number }> {
  const { targets } = planMask(readHistory(messages), options);
  const masked = [...messages];
  let freedTokens = 0;
  for (const { result, tokens } of targets) {
    const reference = await options.store?.(asToolResult(result));
    if (typeof reference === 'object' && reference) throw new TypeError('`store` must return a string, not an object.');
    const text = marker(reference);
    masked[result.messageIndex] = result.replace?.(fieldsOf(masked[result.messageIndex]), text) as M;
    freedTokens += tokens - tokensOfText(text, options);
  }
  return { messages: masked, maskedResults: targets.length, freedTokens };
}

export function planMask(history: History, options: MaskLimits & CountOptions): MaskPlan {
  const { keepTurns = 10, keepTokens = 40_000, minFreedTokens = 20_000 } = options;
  assertAmounts({ keepTurns, keepTokens, minFreedTokens });
  const firstKept = startOfLastTurns(history, keepTurns);
  const markerTokens = tokensOfText(marker(), options);

  const targets: { result: Result; tokens: number }[] = [];
  let newerTokens = 0;
  for (const result of toolActivity(history).results.reverse()) {
    if (result.messageIndex < history.firstVisible) break;
    const tokens = tokensOfParts(result.parts, options);
    const isOld = result.messageIndex < firstKept && newerTokens >= keepTokens;
    if (isOld && result.replace && tokens > markerTokens && !isMasked(result)) targets.push({ result, tokens });
    newerTokens += tokens;
  }
  const freedTokens = sum(targets, ({ tokens }) => tokens - markerTokens);
  return freedTokens >= minFreedTokens ? { targets: targets.reverse(), freedTokens } : { targets: [], freedTokens: 0 };
}

function marker(reference?: string): string {
  return reference ? `${MARKER_START}; stored at ${reference}]` : `${MARKER_START}]`;
}

function isMasked({ parts }: Result): boolean {
  return textOf(parts).startsWith(MARKER_START);
}
