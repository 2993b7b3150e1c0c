import type { SourceLocation } from '../base/diagnostic.js';
import { formatDelta, listOf } from '../base/wording.js';
import type { Result } from '../snapshot/result.js';
import { editLines } from './changes.js';
import { printable, type Style, styleWith } from './style.js';

const MAX_NOTICE_LINES = 5;

function escapeData(text: string): string {
  return text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A');
}

function escapeProperty(text: string): string {
  return printable(escapeData(text)).replaceAll(':', '%3A').replaceAll(',', '%2C');
}

function annotation(
  level: string,
  place: Partial<SourceLocation>,
  title: string,
  lines: readonly (string | undefined)[],
  pathOf: Style['pathOf'],
): string {
  const { file, line, column, endLine = line, endColumn } = place;
  // GitHub takes columns only for an annotation on one line.
  const extent = endLine === line ? { col: column, endColumn } : { endLine };
  const properties = Object.entries({ file: file && pathOf(file), line, ...extent, title })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  return `::${level} ${properties.join(',')}::${printable(escapeData(lines.filter(Boolean).join('\n')))}\n`;
}

/** Workflow commands that put diagnostics and edits on their source lines. `pathOf` gives paths from the repository's root. */
export function formatAnnotations(
  { diagnostics, edits }: Pick<Result, 'diagnostics' | 'edits'>,
  pathOf: Style['pathOf'],
): string {
  return [
    ...diagnostics.map((diagnostic) => {
      const { severity, code, message, help, agents } = diagnostic;
      return annotation(
        severity,
        diagnostic,
        code,
        [message, help, agents.length ? `agents: ${listOf(agents)}` : undefined],
        pathOf,
      );
    }),
    ...edits.map((edit) =>
      annotation(
        'notice',
        edit,
        'prompt changed',
        [
          `${formatDelta(edit.tokenDelta)} tokens in ${listOf(edit.agents)}`,
          ...editLines(edit, styleWith(false)).slice(0, MAX_NOTICE_LINES),
        ],
        pathOf,
      ),
    ),
  ].join('');
}
