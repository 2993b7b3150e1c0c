import type { Location, Position, Range } from 'vscode-languageserver';
import type { FixEdit } from '../base/diagnostic.js';
import { lineEndAt, offsetAfterLines, positionAt, type SourceFile, type Span } from '../base/source-file.js';
import type { ProjectView } from './workspace/project-view.js';
import type { Uris } from './workspace/uris.js';

// The compiler and the protocol both count columns in UTF-16 units, so only the first line and column differ.

/** The place of the editor's cursor, in the text that the editor has. */
export interface Cursor {
  readonly realPath: string;
  readonly source: SourceFile;
  readonly offset: number;
}

export const FILE_START: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

export function offsetAt(text: string, { line, character }: Position): number {
  const start = offsetAfterLines(text, line);
  return Math.min(start + character, lineEndAt(text, start));
}

export function rangeOfSpan({ source, start, end }: Span): Range {
  const [from, to] = [positionAt(source, start), positionAt(source, end)];
  return rangeOfLocation({ ...from, endLine: to.line, endColumn: to.column });
}

export function rangeOfLocation(location: Partial<Omit<FixEdit, 'text'>>): Range {
  const { line = 1, column = 1, endLine = line, endColumn = column } = location;
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export function locationOf(span: Span, view: ProjectView, uris: Uris): Location {
  return { uri: uris.uriOf(view.realPathOf(span.source)), range: rangeOfSpan(span) };
}

/** Two projects, or a YAML alias, can give the same answer twice. */
export function withoutRepeats<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
