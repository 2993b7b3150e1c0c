import { type Diagnostic, errorsFirst } from '../base/diagnostic.js';
import { formatDelta, formatNumber, listOf, plural } from '../base/wording.js';
import type { AgentReport, Edit, Result } from '../snapshot/result.js';
import { countAgents, detailOf, detailsOf } from './changes.js';
import { countDiagnostics, formatDiagnostics } from './diagnostics.js';
import { fenced } from './fence.js';
import { printable, type Style, styleWith } from './style.js';

/** GitHub refuses a comment of over 65,536 characters. The rest is for the note on what was cut. */
const ROOM = 64_000;
const MOST_PER_DIFF_SIDE = 5000;
const MOST_MARKED_WORDS = 6;

/** Users' text for use outside a fence. As code it holds no link or mention, and entities keep out all markup. */
function code(text: string): string {
  const short = text.length > 120 ? `${text.slice(0, 120).replace(/[\ud800-\udbff]$/, '')}…` : text;
  return `<code>${printable(short).replace(/[<>&"|`*[\]\\~$!]|(?<![a-z\d])_|_(?![a-z\d])/gi, (character) => `&#${character.charCodeAt(0)};`)}</code>`;
}

function agentRow(agent: AgentReport, pathOf: Style['pathOf']): string {
  const { name, status, tokens, previousTokens, unchangedTokens } = agent;
  const details = (status === 'added' ? agent.changes.map(detailOf) : detailsOf(agent)).map(({ kind, path, delta }) =>
    `${kind} ${code(pathOf(path))} ${delta}`.trim(),
  );
  const listed = details.length > 5 ? [...details.slice(0, 5), `and ${details.length - 5} more`] : details;
  const kept = status === 'changed' ? formatNumber(unchangedTokens) : '';
  const cells = [
    code(name),
    status,
    formatNumber(previousTokens),
    formatNumber(tokens),
    formatDelta(tokens - previousTokens),
    kept,
    listed.join('<br>'),
  ];
  return `| ${cells.join(' | ')} |\n`;
}

function diffSide({ words }: Edit, side: 'added' | 'removed'): string[] {
  if (words.every(({ kind }) => kind !== side && kind !== 'same')) return [];
  const text = words.flatMap((run) => (run.kind === side || run.kind === 'same' ? run.text : [])).join('');
  const lines = text
    .slice(0, MOST_PER_DIFF_SIDE)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `${side === 'added' ? '+' : '-'} ${printable(line)}`);
  return text.length > MOST_PER_DIFF_SIDE
    ? [...lines, `@@ ${plural(text.length - MOST_PER_DIFF_SIDE, 'more character')} cut @@`]
    : lines;
}

/** A diff fence marks whole lines, and a prompt's lines are long, so the changed words are named above it. */
function changedWords({ words }: Edit): string {
  const changed = words.filter(({ kind, text }) => kind !== 'same' && text.trim());
  const isReworded = words.some(({ kind }) => kind === 'same') && changed.every(({ text }) => !text.includes('\n'));
  if (!isReworded || !changed.length || changed.length > MOST_MARKED_WORDS) return '';
  const marked = changed.map(({ kind, text }) => {
    const tag = kind === 'added' ? 'ins' : 'del';
    return `<${tag}>${code(text.trim())}</${tag}>`;
  });
  return `<p>${marked.join(' ')}</p>\n\n`;
}

function editBlock(edit: Edit, pathOf: Style['pathOf']): string {
  const { file, line, heading, tokenDelta, agents } = edit;
  const summary = `${code(`${pathOf(file)}:${line}`)}${heading ? ` under ${code(heading)}` : ''}: ${formatDelta(tokenDelta)} tokens in ${listOf(agents.map(code), 8)}`;
  const diff = fenced([...diffSide(edit, 'removed'), ...diffSide(edit, 'added')].join('\n'), 'diff');
  return `\n<details>\n<summary>${summary}</summary>\n\n${changedWords(edit)}${diff}\n</details>\n`;
}

const TABLE_HEAD =
  '\n| Agent | Status | Tokens before | Tokens after | Change | Leading tokens kept | Fragments |\n|---|---|--:|--:|--:|--:|---|\n';

/** A pull-request comment or job summary. */
export function formatMarkdown({ ok, diagnostics, agents, edits }: Result, pathOf: Style['pathOf']): string {
  const headline = [countDiagnostics(diagnostics), agents.length ? countAgents(agents) : ''].filter(Boolean).join('; ');
  let report = `## Prompts: ${headline || 'no agents'}\n`;
  const cut: string[] = [];
  const addWhileFitting = <Item>(
    items: readonly Item[],
    noun: string,
    room: number,
    format: (item: Item) => string,
  ): void => {
    let left = 0;
    for (const item of items) {
      const text = left ? '' : format(item);
      if (!left && Buffer.byteLength(report + text) <= room) report += text;
      else left++;
    }
    if (left) cut.push(plural(left, noun));
  };

  const diagnosticBlock = (diagnostic: Diagnostic): string =>
    `\n${fenced(formatDiagnostics([diagnostic], styleWith(false, pathOf)).trimEnd(), 'text')}`;
  // Warnings that do not fail the run are not what the reader came for.
  const isFolded = ok && diagnostics.length > 0;
  if (isFolded) report += `\n<details>\n<summary>${countDiagnostics(diagnostics)}</summary>\n`;
  addWhileFitting(errorsFirst(diagnostics), 'diagnostic', ROOM / 4, diagnosticBlock);
  if (isFolded) report += '\n</details>\n';
  const affected = agents.filter(({ status }) => status !== 'unchanged');
  if (affected.length) report += TABLE_HEAD;
  addWhileFitting(affected, 'agent', (2 * ROOM) / 3, (agent) => agentRow(agent, pathOf));
  addWhileFitting(edits, 'edit', ROOM, (edit) => editBlock(edit, pathOf));
  return cut.length
    ? `${report}\n**Cut to fit a GitHub comment:** ${cut.join(', ')}. \`--format json\` gives everything.\n`
    : report;
}
