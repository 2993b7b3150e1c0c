/** Text as read: decoded, without a BOM, with LF line ends. */
export interface SourceFile {
  /** Relative to the manifest, with `/`. */
  readonly path: string;
  readonly text: string;
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Span extends Range {
  readonly source: SourceFile;
}

/** The place of what was not written in any file. */
export const NOWHERE: Span = { source: { path: '', text: '' }, start: 0, end: 0 };

export interface Located<Value> {
  readonly value: Value;
  readonly at: Span;
}

export interface Position {
  readonly line: number;
  readonly column: number;
}

// Offsets become lines only when something is reported, so most files never need this table.
const lineStartTables = new WeakMap<SourceFile, readonly number[]>();

function lineStarts(source: SourceFile): readonly number[] {
  const known = lineStartTables.get(source);
  if (known) return known;
  const starts = [0];
  for (let at = source.text.indexOf('\n'); at !== -1; at = source.text.indexOf('\n', at + 1)) starts.push(at + 1);
  lineStartTables.set(source, starts);
  return starts;
}

/** The index of the last item that starts at or before `offset`, or -1. The items are in order. */
export function indexAtOffset<Item>(items: readonly Item[], offset: number, startOf: (item: Item) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (startOf(items[middle] as Item) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function startOfRange({ start }: Range): number {
  return start;
}

/** The one of `ranges`, which are in order and do not overlap, that holds `offset`. */
export function rangeAt<Item extends Range>(ranges: readonly Item[], offset: number): Item | undefined {
  const index = indexAtOffset(ranges, offset, startOfRange);
  // V8 looks up an index of -1 as a name, which is many times slower.
  const range = index === -1 ? undefined : ranges[index];
  return range && offset < range.end ? range : undefined;
}

/** Whether one of `ranges`, which are in order and do not overlap, holds `offset`. */
export function covers(ranges: readonly Range[], offset: number): boolean {
  return rangeAt(ranges, offset) !== undefined;
}

export function positionAt(source: SourceFile, offset: number): Position {
  const starts = lineStarts(source);
  const index = indexAtOffset(starts, offset, (start) => start);
  return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
}

export interface FilePosition extends Position {
  readonly file: string;
}

export function filePositionOf({ source, start }: Span, offset = 0): FilePosition {
  return { file: source.path, ...positionAt(source, start + offset) };
}

export function lineStartAt(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineEndAt(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end === -1 ? text.length : end;
}

/** Where the line after the first `count` lines starts. If the text has too few, that is at or just past its end. */
export function offsetAfterLines(text: string, count: number): number {
  let start = 0;
  for (let passed = 0; passed < count && start < text.length; passed++) start = lineEndAt(text, start) + 1;
  return start;
}

/** The whole line that holds `offset`. */
export function lineAt(source: SourceFile, offset: number): Span {
  return { source, start: lineStartAt(source.text, offset), end: lineEndAt(source.text, offset) };
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

export function spliced(text: string, { start, end }: Range, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Like `spliced`, for several ranges in any order. Text that two of them cover is dropped once. */
export function withEdits(text: string, edits: readonly (Range & { readonly text: string })[]): string {
  let [result, copied] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = Math.max(copied, edit.end);
  }
  return result + text.slice(copied);
}

/** A line with its line end, or a last line that has none. */
export const LINE: RegExp = /[^\n]*\n|[^\n]+/g;

/** Each line keeps its line end. */
export function linesOf(text: string): string[] {
  return text.match(LINE) ?? [];
}
