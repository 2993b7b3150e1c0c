import stringWidth from 'string-width';
import type { Diagnostic, FixEdit, SourceLocation } from '../base/diagnostic.js';
import { listOf, plural } from '../base/wording.js';
import { printable, type Style } from './style.js';

function shown(text: string): string {
  return printable(text).replaceAll('\t', '    ');
}

/** string-width builds its Unicode tables as it loads, which takes longer than many builds. */
function widthOf(text: string): number {
  const visible = shown(text);
  return /^[ -~]*$/.test(visible) ? visible.length : stringWidth(visible);
}

function frame(
  place: Partial<SourceLocation>,
  gutter: number,
  mark: (width: number) => string,
  { colors, pathOf }: Style,
): string[] {
  const { file, line, column, excerpt } = place;
  if (file === undefined) return [];
  const margin = ' '.repeat(gutter);
  const arrow = `${margin}${colors.blue('-->')} ${printable(pathOf(file))}`;
  if (!excerpt) return [arrow];
  const { text, start, end } = excerpt;
  const bar = colors.blue(`${margin} |`);
  return [
    `${arrow}:${line}:${column}`,
    bar,
    `${colors.blue(`${String(line).padStart(gutter)} |`)} ${shown(text)}`,
    `${bar} ${' '.repeat(widthOf(text.slice(0, start)))}${mark(Math.max(1, widthOf(text.slice(start, end))))}`,
  ];
}

function describeEdit(edit: FixEdit, { file, line }: Diagnostic, { pathOf }: Style): string {
  const isInsertion = edit.line === edit.endLine && edit.column === edit.endColumn;
  const action = edit.text ? `${isInsertion ? 'inserts' : 'writes'} \`${edit.text.trim()}\`` : 'deletes text';
  return edit.file === file && edit.line === line ? `${action} here` : `${action} at ${pathOf(edit.file)}:${edit.line}`;
}

function formatDiagnostic(diagnostic: Diagnostic, style: Style): string {
  const { code, severity, message, help, agents, related, fix, alsoAt } = diagnostic;
  const { bold, blue, red, yellow } = style.colors;
  const tint = severity === 'error' ? red : yellow;
  const gutter = Math.max(...[diagnostic, ...related].map(({ line = 0 }) => String(line).length)) + 1;
  const note = (label: string, text: string): string =>
    `${' '.repeat(gutter)} ${blue('=')} ${bold(label)}: ${printable(text)}`;
  return [
    bold(`${tint(`${severity}[${code}]`)}: ${printable(message)}`),
    ...frame(diagnostic, gutter, (width) => bold(tint('^'.repeat(width))), style),
    ...related.flatMap((other) =>
      frame(other, gutter, (width) => blue(`${'-'.repeat(width)} ${printable(other.message)}`), style),
    ),
    ...(alsoAt ? [note('also', listOf(alsoAt.map(({ file, line }) => `${style.pathOf(file)}:${line}`)))] : []),
    ...(agents.length ? [note(agents.length === 1 ? 'agent' : 'agents', listOf(agents))] : []),
    ...(help?.split('\n') ?? []).map((line) => note('help', line)),
    ...(fix ? [note('fix', `--fix ${fix.map((edit) => describeEdit(edit, diagnostic, style)).join(', and ')}`)] : []),
  ].join('\n');
}

export function formatDiagnostics(diagnostics: readonly Diagnostic[], style: Style): string {
  return diagnostics.map((diagnostic) => `${formatDiagnostic(diagnostic, style)}\n\n`).join('');
}

export function formatFixed(fixed: readonly Diagnostic[], { pathOf }: Style): string {
  return fixed
    .map(({ file = '', line, message }) => `Fixed ${printable(`${pathOf(file)}:${line}: ${message}`)}\n`)
    .join('');
}

/** As in "2 errors and 1 warning". */
export function countDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return (['error', 'warning'] as const)
    .map((noun) => ({ noun, count: diagnostics.filter(({ severity }) => severity === noun).length }))
    .flatMap(({ noun, count }) => (count ? [plural(count, noun)] : []))
    .join(' and ');
}
