import { groupBy } from '../../base/collections.js';
import { formatDelta, formatNumber, plural } from '../../base/wording.js';
import { alignColumns, printable, type Style } from '../style.js';
import type { ContextFile, FileChange, RuntimeContext } from './describe.js';

export type Row = readonly [name: string, tokens: string, remark: string];

function remarkOn({ reason, cut, unsure }: ContextFile): string {
  const loss = cut && `loses its last ${plural(cut.lines, 'line')}, since ${cut.reason}`;
  return [reason, loss, unsure && `unsure: ${unsure}`].filter(Boolean).join('; ');
}

export function rowsOf({ files, skipped }: RuntimeContext): Row[] {
  const listed = files.filter(({ when }) => when === 'listed');
  const lists = [...groupBy(listed, ({ kind }) => kind)].map(([kind, own]): Row => {
    const tokens = own.reduce((sum, file) => sum + file.tokens, 0);
    return [plural(own.length, kind), formatNumber(tokens), `${own[0]?.reason}, and not in the total`];
  });
  const copies = skipped.filter(({ reason }) => reason.includes('the same name'));
  return [
    ...files
      .filter(({ when }) => when !== 'listed')
      .map((file): Row => [file.path, formatNumber(file.tokens), remarkOn(file)]),
    ...lists,
    ...skipped
      .filter((file) => copies.length < 2 || !copies.includes(file))
      .map(({ path, reason }): Row => [path, '-', `not loaded: ${reason}`]),
    ...(copies.length < 2
      ? []
      : [[plural(copies.length, 'file'), '-', 'not listed: another has the same name'] as const]),
  ];
}

export function changeRowsOf({ changes = [], folders = [] }: RuntimeContext): Row[] {
  const remarkOf = (change: FileChange): string =>
    `${change.status}; ${remarkOn(change)}${change.previousReason ? `; before: ${change.previousReason}` : ''}`;
  return [
    ...changes.map(
      (change): Row => [change.path, formatDelta(change.tokens - change.previousTokens), remarkOf(change)],
    ),
    ...folders
      .filter(({ path }) => path !== '.')
      .map(({ path, tokens, previousTokens }): Row => {
        const remark = `in all at start there: ${formatNumber(previousTokens)} → ${formatNumber(tokens)}`;
        return [`${path}/`, formatDelta(tokens - previousTokens), remark];
      }),
  ];
}

export function headlineOf({ tokens, previousTokens = tokens }: RuntimeContext): string {
  const delta = tokens === previousTokens ? '' : ` (${formatDelta(tokens - previousTokens)})`;
  return plural(tokens, 'token') + delta;
}

/** With `base` it shows the changes, and otherwise the files. */
export function formatContext(runtimes: readonly RuntimeContext[], { colors }: Style): string {
  const blocks = runtimes.map((runtime) => {
    const rows = runtime.changes ? changeRowsOf(runtime) : rowsOf(runtime);
    const cells = rows.map(([name, tokens]) => [printable(name), tokens]);
    const lines = alignColumns(cells, [1]).map(
      (aligned, index) => `  ${aligned.join('  ')}  ${colors.dim(printable(rows[index]?.[2] ?? ''))}`,
    );
    const notes = runtime.changes ? [] : runtime.notes.map((note) => `  note: ${printable(note)}`);
    const unchanged = runtime.changes && !rows.length ? ', no change' : '';
    return [`${colors.bold(runtime.name)}  ${headlineOf(runtime)}${unchanged}`, ...lines, ...notes, ''].join('\n');
  });
  return blocks.join(runtimes.some((runtime) => !runtime.changes || changeRowsOf(runtime).length) ? '\n' : '');
}

export function formatWhy(runtimes: readonly RuntimeContext[]): string {
  const names = alignColumns(runtimes.map(({ name }) => [name]));
  return runtimes
    .map(
      ({ why }, index) =>
        `${names[index]}  ${why?.loads ? 'loads' : 'does not load'}: ${printable(why?.reason ?? '')}\n`,
    )
    .join('');
}
