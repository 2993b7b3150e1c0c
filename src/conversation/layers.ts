import type { RenderedPrompt } from '../runtime/render.js';
import { isInstruction, type Message } from './message.js';
import { assertAmounts } from './options.js';
import { type CountOptions, tokensOfMessages, tokensOfPrompt } from './tokens.js';
import { startOfLastTurns } from './turns.js';

type Layer = 'priming' | 'tools' | 'history' | 'workingSet';

export interface LayerOptions extends CountOptions {
  /** The model's context window, in tokens. */
  readonly limit: number;
  /** Its text and tools take room beside the messages. */
  readonly prompt?: RenderedPrompt;
  /** The most that each layer should take of the limit. Defaults: 0.1, 0.2, 0.6 and 0.3. */
  readonly maxShares?: { readonly [layer in Layer]?: number };
  /** How many of the last turns make the working set. Default 5. */
  readonly workingTurns?: number;
}

interface LayerUse {
  readonly tokens: number;
  readonly share: number;
  readonly maxShare: number;
  readonly over: boolean;
}

export type Layers = { readonly [layer in Layer]: LayerUse };

export function measureLayers(messages: readonly Message[], options: LayerOptions): Layers {
  const { limit, workingTurns = 5 } = options;
  const { priming = 0.1, tools = 0.2, history = 0.6, workingSet = 0.3 } = options.maxShares ?? {};
  if (!(limit > 0)) throw new RangeError(`The option limit must be a number above 0, but it is ${limit}.`);
  assertAmounts({ workingTurns, priming, tools, history, workingSet });

  const use = (tokens: number, maxShare: number): LayerUse => {
    const share = tokens / limit;
    return { tokens, share, maxShare, over: share > maxShare };
  };
  const tokensOfDialogue = (span: readonly Message[]): number =>
    tokensOfMessages(
      span.filter((message) => !isInstruction(message)),
      options,
    );
  const promptTokens = tokensOfPrompt(options.prompt, messages, options);
  const firstWorking = startOfLastTurns(messages, workingTurns);
  return {
    priming: use(promptTokens.system + tokensOfMessages(messages.filter(isInstruction), options), priming),
    tools: use(promptTokens.tools, tools),
    history: use(tokensOfDialogue(messages.slice(0, firstWorking)), history),
    workingSet: use(tokensOfDialogue(messages.slice(firstWorking)), workingSet),
  };
}
