import { type History, readHistory } from './history.js';
import { type LayerOptions, type Layers, measureLayers } from './layers.js';
import { type MaskLimits, planMask } from './mask.js';
import type { Message } from './message.js';
import { assertAmounts } from './options.js';
import { sum } from './tokens.js';

export interface AdviceOptions extends LayerOptions {
  /** The size of the request, when the provider has told you. It replaces the count. */
  readonly usedTokens?: number;
  /** The room that the reply needs: the request's `max_tokens`. Default 0. */
  readonly replyTokens?: number;
  /** The next task does not depend on the history. */
  readonly newTask?: boolean;
  /** The task is large enough to hand to a sub-agent. */
  readonly complexTask?: boolean;
  /** The share of the limit from which something should be done. Default 0.7. */
  readonly actAt?: number;
  /** The share of the limit from which only compaction will do. Default 0.85. */
  readonly compactAt?: number;
  /** What you pass to `maskToolResults`, so that the advice foresees what it frees. */
  readonly mask?: MaskLimits;
}

export interface Advice {
  readonly action: 'continue' | 'clear' | 'mask' | 'delegate' | 'compact';
  readonly usedTokens: number;
  /** `usedTokens` over the limit. */
  readonly share: number;
  readonly layers: Layers;
}

/** Says what to do before the next request, and how the context window is being used. */
export function advise(messages: readonly Message[], options: AdviceOptions): Advice {
  const history = readHistory(messages);
  const layers = measureLayers(history, options);
  const usedTokens = options.usedTokens ?? sum(Object.values(layers), (layer) => layer.tokens);
  return { action: chooseAction(history, usedTokens, options), usedTokens, share: usedTokens / options.limit, layers };
}

function chooseAction(history: History, usedTokens: number, options: AdviceOptions): Advice['action'] {
  const { limit, replyTokens = 0, actAt = 0.7, compactAt = 0.85, countTokens, mediaTokens } = options;
  assertAmounts({ usedTokens, replyTokens, actAt, compactAt });
  if (usedTokens / limit >= compactAt || usedTokens + replyTokens > limit) return 'compact';
  if (usedTokens / limit < actAt) return 'continue';
  if (options.newTask) return 'clear';
  // Masking that leaves the share this high would cost the cache now and again at the compaction that follows.
  const { freedTokens } = planMask(history, { countTokens, mediaTokens, ...options.mask });
  if ((usedTokens - freedTokens) / limit < actAt) return 'mask';
  return options.complexTask ? 'delegate' : 'compact';
}
