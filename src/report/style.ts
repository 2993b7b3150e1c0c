import { styleText } from 'node:util';
import { UNPRINTABLE } from '../base/unprintable.js';

const COLORS = ['blue', 'bold', 'cyan', 'dim', 'green', 'red', 'yellow'] as const;

type Colors = Readonly<Record<(typeof COLORS)[number], (text: string) => string>>;

/** How a report is shown. */
export interface Style {
  readonly colors: Colors;
  /** Turns a path from the manifest's folder into one that the reader can open. */
  readonly pathOf: (path: string) => string;
}

export function styleWith(hasColor: boolean, pathOf: Style['pathOf'] = (path) => path): Style {
  const tints = COLORS.map((name) => [
    name,
    (text: string): string => (hasColor ? styleText(name, text, { validateStream: false }) : text),
  ]);
  return { colors: Object.fromEntries(tints), pathOf };
}

const NEEDS_ESCAPE = new RegExp(`\\n|${UNPRINTABLE.source}`, 'gu');

/**
 * Users' text, safe for one line of a terminal or a CI log. Callers put it after a gutter, never at the start of a
 * line, where `::` would be a command to GitHub. `##[` is one anywhere.
 */
export function printable(text: string): string {
  return text
    .replace(NEEDS_ESCAPE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replaceAll('##[', '##\\[');
}

/** A line for each row, with the columns lined up. */
export function tableLines(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[] {
  return alignColumns(rows, rightAligned).map((row) => row.join('  ').trimEnd());
}

/** Pads cells so that columns line up. A column named in `rightAligned` holds numbers. */
export function alignColumns(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[][] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  return rows.map((row) =>
    row.map((cell, column) =>
      rightAligned.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
    ),
  );
}
