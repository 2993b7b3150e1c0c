import type { Range } from '../../base/source-file.js';

export interface XmlElement extends Range {
  readonly name: string;
}

const TAG_LINE = /^<(\/?)([A-Za-z][\w.-]*)(?:[ \t][^<>\n]*)?>[ \t]*$/gm;
/** An element that holds this much of a prompt is a wrapper, and the sections are inside it. */
const WRAPPER_SHARE = 0.9;

/** The outermost XML elements whose tags stand on lines of their own, in order. */
export function xmlElements(text: string, isFree: (offset: number) => boolean): XmlElement[] {
  const openByName = new Map<string, number[]>();
  const blocks: XmlElement[] = [];
  for (const { 0: line, 1: slash, 2: name = '', index } of text.matchAll(TAG_LINE)) {
    if (!isFree(index)) continue;
    const open = openByName.get(name) ?? [];
    openByName.set(name, open);
    if (!slash) open.push(index);
    const start = slash ? open.pop() : undefined;
    const end = index + line.length;
    if (start === undefined || end - start > text.length * WRAPPER_SHARE) continue;
    while ((blocks.at(-1)?.start ?? -1) > start) blocks.pop();
    if ((blocks.at(-1)?.end ?? 0) <= start) blocks.push({ name, start, end });
  }
  return blocks;
}
