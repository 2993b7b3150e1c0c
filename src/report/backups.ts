import { plural } from '../base/wording.js';
import type { Result } from '../snapshot/result.js';
import { printable, type Style } from './style.js';

const MOST_DROPPED_LINES = 20;

function droppedLinesOf(lines: readonly string[], { colors }: Style): string[] {
  if (!lines.length) return [];
  const hidden = lines.length - MOST_DROPPED_LINES;
  return [
    `  The build dropped ${plural(lines.length, 'line')} of the merged file. To keep a line, add it to a fragment:`,
    ...lines.slice(0, MOST_DROPPED_LINES).map((line) => colors.red(`  - ${printable(line)}`)),
    ...(hidden > 0 ? [colors.dim(`  … and ${plural(hidden, 'more line')}, in the copy`)] : []),
  ];
}

export function formatBackups(backups: Result['backups'], style: Style): string {
  const shown = (path: string): string => printable(style.pathOf(path));
  return backups
    .flatMap(({ path, copy, droppedLines = [] }) => [
      `Saved a copy of ${shown(path)} as ${shown(copy)}`,
      ...droppedLinesOf(droppedLines, style),
    ])
    .map((line) => `${line}\n`)
    .join('');
}
