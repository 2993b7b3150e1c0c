import type { RenderedPrompt } from '../runtime/render.js';
import { type History, instructionsOf, startOfLastTurns, visibleDialogue } from './history.js';
import { assertAmounts } from './options.js';
import { type CountOptions, tokensOfEntries, tokensOfPrompt } from './tokens.js';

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

export function measureLayers(conversation: History, options: LayerOptions): Layers {
  const { limit, workingTurns = 5 } = options;
  const { priming = 0.1, tools = 0.2, history = 0.6, workingSet = 0.3 } = options.maxShares ?? {};
  if (!(limit > 0)) throw new RangeError(`The option limit must be a number above 0, but it is ${limit}.`);
  assertAmounts({ workingTurns, priming, tools, history, workingSet });

  const use = (tokens: number, maxShare: number): LayerUse => {
    const share = tokens / limit;
    return { tokens, share, maxShare, over: share > maxShare };
  };
  const tokensOfDialogue = (start: number, end?: number): number =>
    tokensOfEntries(visibleDialogue(conversation, start, end), options);
  const promptTokens = tokensOfPrompt(options.prompt, conversation, options);
  const firstWorking = startOfLastTurns(conversation, workingTurns);
  return {
    priming: use(promptTokens.system + tokensOfEntries(instructionsOf(conversation), options), priming),
    tools: use(promptTokens.tools, tools),
    history: use(tokensOfDialogue(0, firstWorking), history),
    workingSet: use(tokensOfDialogue(firstWorking), workingSet),
  };
}
