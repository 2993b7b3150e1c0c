import { formatNumber, plural } from '../base/wording.js';
import type { Rendering } from '../compiler/index.js';
import type { Manifest } from '../compiler/model.js';
import type { Truncation } from '../runtime/write/attempt.js';

function describeCut({ placeholder, tokens, maxTokens, kept = 0, dropped }: Truncation): string {
  if (dropped)
    return `${placeholder} was cut to ${plural(kept, 'item')} of ${formatNumber(kept + dropped)}: its maxTokens is ${formatNumber(maxTokens)}.`;
  return `${placeholder} was cut: it has an estimated ${plural(tokens, 'token')}, and its maxTokens is ${formatNumber(maxTokens)}.`;
}

/** Each way in which a rendered text is not simply the values put in their places. */
export function notesOn({ truncated, escaped }: Rendering, { filters }: Manifest): string[] {
  return [
    ...truncated.map(describeCut),
    ...escaped.map(
      ({ placeholder, element }) => `${placeholder} held </${element}>, which was written as &lt;/${element}>.`,
    ),
    ...filters.map(({ value }) => `The filter ${value} is your application's own, so here it changes nothing.`),
  ];
}
