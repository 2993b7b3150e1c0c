import { type CountTokens, estimateTokens } from '../runtime/estimate-tokens.js';
import type { RenderedPrompt } from '../runtime/render.js';
import { isInstruction, type Message, type Part, partsOf, textOf } from './message.js';
import { assertAmounts } from './options.js';

export interface CountOptions {
  /** The default is a cautious estimate. */
  readonly countTokens?: CountTokens;
  /** What each image, audio clip or binary file is taken to cost. Default 1,600. */
  readonly mediaTokens?: number;
}

/** Roles, ids and delimiters, which the provider adds around each message, call and result. */
const FRAMING_TOKENS = 8;

export function tokensOfText(text: string, { countTokens = estimateTokens }: CountOptions): number {
  return countTokens(text);
}

export function tokensOfParts(parts: readonly Part[], options: CountOptions): number {
  const { mediaTokens = 1600 } = options;
  assertAmounts({ mediaTokens });
  return sum(parts, (part) => {
    if (part.kind === 'media') return mediaTokens;
    if (part.kind === 'call') return FRAMING_TOKENS + tokensOfText(`${part.name} ${part.input}`, options);
    if (part.kind === 'result') return FRAMING_TOKENS + tokensOfParts(part.parts, options);
    return tokensOfText(part.text, options);
  });
}

export function tokensOfMessages(messages: readonly Message[], options: CountOptions): number {
  return sum(messages, (message) => FRAMING_TOKENS + tokensOfParts(partsOf(message), options));
}

/** What the prompt adds to the messages. An OpenAI history holds the system prompt already. */
export function tokensOfPrompt(
  prompt: RenderedPrompt | undefined,
  messages: readonly Message[],
  options: CountOptions,
): { system: number; tools: number } {
  if (!prompt) return { system: 0, tools: 0 };
  const isInMessages = messages.filter(isInstruction).some((message) => textOf(partsOf(message)).includes(prompt.text));
  return {
    system: isInMessages ? 0 : tokensOfText(prompt.text, options),
    tools: sum(prompt.tools, (tool) => tokensOfText(JSON.stringify(tool), options)),
  };
}

export function sum<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
