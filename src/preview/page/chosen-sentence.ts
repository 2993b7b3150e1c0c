import type { Source } from '../api.js';

function sourceOf(sentence: HTMLElement): Source {
  return JSON.parse(sentence.dataset.source ?? '{}');
}

/** A line that is edited is drawn anew. The sentence that stands nearest in the same file then takes over. */
export function successorOf(sentence: HTMLElement): HTMLElement | undefined {
  if (sentence.isConnected) return sentence;
  const { file, line, column } = sourceOf(sentence);
  const distanceOf = (other: Source): number => Math.abs(other.line - line) * 10_000 + Math.abs(other.column - column);
  const candidates = [...document.querySelectorAll<HTMLElement>('.sentence')]
    .map((element) => ({ element, source: sourceOf(element) }))
    .filter(({ source }) => source.file === file);
  return candidates.sort((a, b) => distanceOf(a.source) - distanceOf(b.source))[0]?.element;
}
