import { type CountTokens, checkedCounter } from '../runtime/estimate-tokens.js';
import type { RenderedPrompt } from '../runtime/render.js';
import { type History, instructionsOf } from './history.js';
import { tokensOfMedia } from './media.js';
import { type Entry, type Part, textOf } from './message.js';
import { assertAmounts } from './options.js';

export interface CountOptions {
  /** The default is a cautious estimate. */
  readonly countTokens?: CountTokens;
  /** What an image is taken to cost, and the least that any file does. Default 1,600. */
  readonly mediaTokens?: number;
}

/** Roles, ids and delimiters, which the provider adds around each message, call and result. */
const FRAMING_TOKENS = 8;

export function tokensOfText(text: string, { countTokens }: CountOptions): number {
  return checkedCounter(countTokens)(text);
}

export function tokensOfParts(parts: readonly Part[], options: CountOptions): number {
  const { mediaTokens = 1600 } = options;
  assertAmounts({ mediaTokens });
  return sum(parts, (part) => {
    if (part.kind === 'media') return tokensOfMedia(part, mediaTokens);
    if (part.kind === 'call') return FRAMING_TOKENS + tokensOfText(`${part.name} ${part.input}`, options);
    if (part.kind === 'result') return FRAMING_TOKENS + tokensOfParts(part.parts, options);
    return tokensOfText(part.text, options);
  });
}

export function tokensOfEntries(entries: readonly Entry[], options: CountOptions): number {
  return sum(entries, ({ parts }) => FRAMING_TOKENS + tokensOfParts(parts, options));
}

/** What the prompt adds to the messages. An OpenAI history holds the system prompt already. */
export function tokensOfPrompt(
  prompt: RenderedPrompt | undefined,
  history: History,
  options: CountOptions,
): { system: number; tools: number } {
  if (!prompt) return { system: 0, tools: 0 };
  const isInMessages = instructionsOf(history).some(({ parts }) => textOf(parts).includes(prompt.text));
  return {
    system: isInMessages ? 0 : tokensOfText(prompt.text, options),
    tools: sum(prompt.tools, (tool) => tokensOfText(JSON.stringify(tool), options)),
  };
}

export function sum<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
