import { outlineOf } from '../../base/markdown/outline.js';
import { lineStartAt, type SourceFile } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import { findFrontmatter } from '../1-parse/fragment/frontmatter-block.js';
import { parseFragment } from '../1-parse/fragment/parse.js';
import type { Fragment } from '../model/fragment.js';

function insert(source: SourceFile, offset: number, text: string): TextEdit {
  return { at: { source, start: offset, end: offset }, text };
}

function asNote({ source, bodyStart }: Fragment, code: string, offset: number): TextEdit | undefined {
  if (offset < bodyStart) return undefined;
  const { paragraphs, headings, codeBlocks } = outlineOf(source.text, bodyStart);
  const block = [...paragraphs, ...headings, ...codeBlocks].find(({ start, end }) => start <= offset && offset < end);
  const lineStart = lineStartAt(source.text, block?.start ?? offset);
  const indent = /^[ \t]*/.exec(source.text.slice(lineStart, offset))?.[0];
  return insert(source, lineStart, `${indent}<!-- promptc: allow ${code} -->\n`);
}

function inFrontmatter({ source, data, allowed }: Fragment, code: string): TextEdit | undefined {
  const block = findFrontmatter(source.text);
  const line = `promptc: { allow: [${code}] }\n`;
  if (!block) return insert(source, 0, `---\n${line}---\n`);
  const own = data?.get('promptc');
  if (!own) return typeof block.bodyStart === 'number' ? insert(source, block.yaml.end, line) : undefined;
  const list = own.get('allow');
  const first = list?.node.kind === 'list' ? list.items[0]?.at : own.entries[0]?.keyAt;
  if (list && list.node.kind !== 'list') return { at: list.at, text: `[${allowed[0]?.value}, ${code}]` };
  if (!first) return list && { at: list.at, text: `[${code}]` };
  const isFlow = /[[{]/.test(source.text.charAt((list ?? own).at.start));
  const lead = source.text.slice(lineStartAt(source.text, first.start), first.start);
  return insert(source, first.start, (list ? code : `allow: [${code}]`) + (isFlow ? ', ' : `\n${lead}`));
}

/** A note is a paragraph to Markdown, so above indented code, say, it would turn the code into prose. */
function keepsBlocks({ at: { source, start }, text }: TextEdit, { bodyStart }: Fragment): boolean {
  const blocksIn = (whole: string): string => {
    const { codeBlocks, headings } = outlineOf(whole, bodyStart);
    return JSON.stringify([headings.length, codeBlocks.map((block) => whole.slice(block.start, block.end))]);
  };
  return blocksIn(source.text) === blocksIn(source.text.slice(0, start) + text + source.text.slice(start));
}

/**
 * The edit that allows a warning at an offset of a Markdown fragment, and leaves the prompt as it is: a note above the
 * block where that can stand, else an entry in the frontmatter. Without an offset it is allowed in the whole file.
 */
export function editToAllow(source: SourceFile, code: string, offset?: number): TextEdit | undefined {
  const fragment = parseFragment(source);
  if (typeof findFrontmatter(source.text)?.bodyStart === 'string' && !offset) return undefined;
  const note = offset === undefined ? undefined : asNote(fragment, code, offset);
  return note && keepsBlocks(note, fragment) ? note : inFrontmatter(fragment, code);
}
