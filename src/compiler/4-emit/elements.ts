import { covers } from '../../base/source-file.js';
import { withConditions } from '../model/logic.js';
import type { Segment } from '../model/segments.js';

const XML_TAG = /<(\/?)([A-Za-z_][\w.:-]*)(?:\s[^<>]*?)?(\/?)>/g;

interface Element {
  readonly name: string;
  readonly start: number;
  readonly isConditional: boolean;
  end?: number;
}

function isValue({ kind }: Segment): boolean {
  return kind === 'placeholder' || kind === 'expression';
}

/** The branches of an `if` stand one after another here, so an element may have several opening or closing tags. */
function elementsIn(text: string, isConditionalAt: (offset: number) => boolean): Element[] {
  const elements: Element[] = [];
  const open = new Map<string, Element[]>();
  const lastClosed = new Map<string, Element>();
  for (const { 1: closes, 2: name = '', 3: isEmpty, index } of text.matchAll(XML_TAG)) {
    const stack = open.get(name) ?? [];
    open.set(name, stack);
    const isConditional = isConditionalAt(index);
    if (closes) {
      const element = stack.pop() ?? (isConditional ? lastClosed.get(name) : undefined);
      if (element) lastClosed.set(name, Object.assign(element, { end: index }));
    } else if (!isEmpty) {
      const element = { name, start: index, isConditional };
      elements.push(element);
      stack.push(element);
    }
  }
  for (const element of elements) if (element.isConditional) element.end ??= lastClosed.get(element.name)?.end;
  return elements;
}

/** For each value that is printed in these segments, the XML elements around it. They may span several fragments. */
export function elementsAround(segments: readonly Segment[]): Map<Segment, string[]> {
  const around = new Map<Segment, string[]>();
  if (!segments.some(isValue)) return around;
  const values: { readonly segment: Segment; readonly offset: number }[] = [];
  const conditional: { start: number; end: number }[] = [];
  let text = '';
  for (const { segment, when } of withConditions(segments).filter((each) => each.segment.kind !== 'tag')) {
    const start = text.length;
    if (isValue(segment)) values.push({ segment, offset: start });
    text += isValue(segment) ? ' ' : segment.text;
    if (when !== true) conditional.push({ start, end: text.length });
  }
  const waiting = elementsIn(text, (offset) => covers(conditional, offset))
    .filter(({ end }) => end !== undefined)
    .reverse();
  let inside: Element[] = [];
  for (const { segment, offset } of values) {
    for (let next = waiting.at(-1); next && next.start < offset; next = waiting.at(-1))
      inside.push(waiting.pop() ?? next);
    inside = inside.filter(({ end = 0 }) => end > offset);
    // One segment stands in several places if its file is included more than once.
    const names = new Set([...(around.get(segment) ?? []), ...inside.map(({ name }) => name)]);
    if (names.size) around.set(segment, [...names]);
  }
  return around;
}
