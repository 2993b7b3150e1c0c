import { formatDelta, formatNumber, listOf, plural } from '../base/wording.js';
import type { AgentReport, Change, Comparison, Edit, Result, WordRun } from '../snapshot/result.js';
import { alignColumns, printable, type Style, tableLines } from './style.js';

const MAX_LINES_PER_EDIT = 40;
const CONTEXT_CHARACTERS = 60;

/** Prompts have very long lines, so the unchanged words far from a change are left out. */
function withShortContext({ kind, text }: WordRun, index: number, all: readonly WordRun[]): WordRun {
  if (kind !== 'same' || text.length <= 2 * CONTEXT_CHARACTERS + 20) return { kind, text };
  const head = index === 0 ? '' : text.slice(0, CONTEXT_CHARACTERS).replace(/(?<=\s)\S*$/, '');
  const tail = index === all.length - 1 ? '' : text.slice(-CONTEXT_CHARACTERS).replace(/^\S*(?=\s)/, '');
  return { kind, text: `${head}…${tail}` };
}

/** The edit's lines, with its changed words marked. */
export function editLines({ words }: Edit, { colors }: Style): string[] {
  const tints = { same: String, added: colors.green, removed: colors.red };
  const [only] = words;
  if (only && words.length === 1 && only.kind !== 'same') {
    return only.text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => tints[only.kind](`${only.kind === 'added' ? '+' : '-'} ${printable(line)}`.trimEnd()));
  }
  const marks = { same: ['', ''], added: ['{+', '+}'], removed: ['[-', '-]'] };
  const marked = words.map(withShortContext).map(({ kind, text }) => {
    const lines = text.split('\n').map((line) => line && tints[kind](marks[kind].join(printable(line))));
    return kind === 'same' || text.replaceAll('\n', '') ? lines.join('\n') : tints[kind](marks[kind].join('↵')) + text;
  });
  return marked
    .join('')
    .split('\n')
    .map((line) => `${colors.yellow('~')} ${line}`);
}

function formatEdit(edit: Edit, style: Style): string[] {
  const { bold, cyan, dim } = style.colors;
  const place = bold(printable(`${style.pathOf(edit.file)}:${edit.line}`));
  const heading = edit.heading ? `  ${printable(`§ ${edit.heading}`)}` : '';
  const lines = editLines(edit, style);
  const hidden = lines.length - MAX_LINES_PER_EDIT;
  return [
    '',
    `${cyan('@@')} ${place}${heading}  ${formatDelta(edit.tokenDelta)} tokens  ${dim(`in ${listOf(edit.agents, 30)}`)}`,
    ...lines.slice(0, MAX_LINES_PER_EDIT),
    ...(hidden > 0 ? [dim(`  … and ${plural(hidden, 'more line')}`)] : []),
  ];
}

function keepsDefaultPrompt({ tokens, previousTokens, unchangedTokens }: AgentReport): boolean {
  return unchangedTokens === tokens && tokens === previousTokens;
}

function agentCells(agent: AgentReport): string[] {
  const { name, status, tokens, previousTokens, unchangedTokens } = agent;
  if (status !== 'changed') return [status, printable(name), plural(tokens || previousTokens, 'token')];
  const kept = keepsDefaultPrompt(agent)
    ? 'default prompt unchanged'
    : `first ${formatNumber(unchangedTokens)} unchanged`;
  return [
    status,
    name,
    `${formatNumber(previousTokens)} → ${formatNumber(tokens)} tokens`,
    formatDelta(tokens - previousTokens),
    kept,
  ];
}

interface Detail {
  readonly kind: string;
  readonly path: string;
  /** The change in tokens, or which flag or placeholder of the manifest is meant. */
  readonly note: string;
}

export function detailOf({ kind, section, file, tokenDelta }: Change): Detail {
  if (/^(?:flag|placeholder):[\w.-]+$/.test(section)) return { kind, path: file, note: section.replace(':', ' ') };
  return { kind, path: file, note: kind === 'moved' ? '' : formatDelta(tokenDelta) };
}

/** What to list under an agent: its fragments' changes, and outputs that those do not account for. */
export function detailsOf(agent: AgentReport): Detail[] {
  const { status, changes, outputs } = agent;
  if (status !== 'changed') return [];
  // Text for one target or one branch is not in the default prompt, so only the outputs show where it went.
  const isAccountedFor = changes.length > 0 && !keepsDefaultPrompt(agent);
  const notable = outputs
    .filter(({ path }) => !changes.some(({ file }) => file === path))
    .filter((output) => output.status !== 'unchanged' && (output.status !== 'changed' || !isAccountedFor));
  return [...changes.map(detailOf), ...notable.map((output) => ({ kind: output.status, path: output.path, note: '' }))];
}

export function formatChanges({ agents, edits }: Comparison, style: Style): string {
  const { green, yellow, red, dim } = style.colors;
  const tints = { added: green, changed: yellow, removed: red, unchanged: dim };
  const affected = agents.filter(({ status }) => status !== 'unchanged');
  const rows = alignColumns(affected.map(agentCells), [2, 3]);
  // Agents with the same changes share one list of them.
  const groups = new Map<string, string[]>();
  affected.forEach((agent, index) => {
    const [status = '', ...cells] = rows[index] ?? [];
    const details = detailsOf(agent).map(({ kind, path, note }) => [
      `    ${kind}`,
      printable(style.pathOf(path)),
      note,
    ]);
    const key = tableLines(details, [2]).join('\n');
    groups.set(key, [...(groups.get(key) ?? []), `${tints[agent.status](status)}  ${cells.join('  ')}`.trimEnd()]);
  });
  const lines = [
    ...[...groups].flatMap(([details, agentLines]) => (details ? [...agentLines, details] : agentLines)),
    ...edits.flatMap((edit) => formatEdit(edit, style)),
  ];
  return lines.length ? `${lines.join('\n')}\n\n` : '';
}

/** As in "2 changed, 3 unchanged". */
export function countAgents(agents: readonly AgentReport[]): string {
  const counts = (['added', 'changed', 'removed', 'unchanged'] as const)
    .map((status) => ({ status, count: agents.filter((agent) => agent.status === status).length }))
    .filter(({ count }) => count);
  return (
    counts
      .map(({ status, count }, index) => `${index ? formatNumber(count) : plural(count, 'agent')} ${status}`)
      .join(', ') || 'no agents'
  );
}

export function describeStaleIgnored({ length }: readonly string[]): string {
  return `${plural(length, 'file')} that git ignores ${length === 1 ? 'is' : 'are'} out of date`;
}

export function describeEdited(paths: readonly string[], { pathOf }: Style): string {
  const note = 'was edited after it was built; run `promptc pull` to move the edits into the sources';
  return paths.map((path) => `${printable(pathOf(path))} ${note}.\n`).join('');
}

export function buildSummary({ agents, written, removed }: Result): string {
  const idle = removed.length ? `removed ${plural(removed.length, 'file')}` : 'nothing to write';
  return `${countAgents(agents)}; ${written.length ? `wrote ${plural(written.length, 'file')}` : idle}.`;
}
