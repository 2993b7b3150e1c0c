import { outlineOf } from '../../base/markdown/outline.js';
import type { Ask, Query } from '../../base/memo.js';
import type { Span } from '../../base/source-file.js';
import { fenceLeftOpen } from '../../compiler/index.js';
import {
  type Case,
  decide,
  type FlagSpace,
  flagsIn,
  type MappedText,
  mappedText,
  type When,
  withConditions,
} from '../../compiler/model.js';

const LEAVES_FENCE_OPEN: Query<string, boolean> = {
  compute: (text) => /```|~~~/.test(text) && outlineOf(text).openFence !== undefined,
};

/** A branch whose own fences pair up adds no case, so only the others' flags are enumerated. */
export function fenceLeftOpenInSomeCase(
  { segments }: MappedText,
  space: FlagSpace,
  ask: Ask,
): { readonly at: Span; readonly values: Case } | undefined {
  const byCondition = new Map<string, { readonly when: When; text: string }>();
  for (const { segment, when } of withConditions(segments).filter((each) => each.segment.kind !== 'tag')) {
    const branch = byCondition.get(JSON.stringify(when)) ?? { when, text: '' };
    branch.text += segment.text;
    byCondition.set(JSON.stringify(when), branch);
  }
  const unpaired = [...byCondition.values()].filter(({ text }) => ask(LEAVES_FENCE_OPEN, text));
  for (const values of unpaired.length ? space.casesOf(unpaired.flatMap(({ when }) => flagsIn(when))) : []) {
    const chosen = decide(segments, new Map([...space.defaults, ...values]));
    const at = fenceLeftOpen(mappedText(chosen.filter(({ kind }) => kind !== 'tag')));
    if (at) return { at, values };
  }
  return undefined;
}
