import type { Html, InlineCode, PhrasingContent, RootContent, Table, TableRow, Text } from 'mdast';
import { gfmTableToMarkdown } from 'mdast-util-gfm-table';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';
import { type Diagnostic, errorsFirst } from '../base/diagnostic.js';
import { formatDelta, formatNumber, listOf, plural } from '../base/wording.js';
import type { AgentReport, Edit, Result } from '../snapshot/result.js';
import { countAgents, describeStaleIgnored, detailOf, detailsOf } from './changes.js';
import { countDiagnostics, formatDiagnostics } from './diagnostics.js';
import { printable, type Style, styleWith } from './style.js';

/** GitHub refuses a comment of over 65,536 characters. The rest is for the headline and the note on what was cut. */
export const MAX_BYTES = 64_000;
const MAX_DIFF_SIDE_LENGTH = 5000;
const MAX_INLINE_LENGTH = 120;
const MAX_MARKED_WORDS = 6;
const MAX_DETAILS = 5;
const MOST_OPEN_EDITS = 5;

const writer = unified()
  .use(remarkStringify)
  .data('toMarkdownExtensions', [gfmTableToMarkdown({ tablePipeAlign: false })]);

export function stringify(children: readonly RootContent[]): string {
  return writer.stringify({ type: 'root', children: [...children] });
}

export function text(value: string): Text {
  return { type: 'text', value };
}

function html(value: string): Html {
  return { type: 'html', value };
}

function shortened(value: string): string {
  const isLong = value.length > MAX_INLINE_LENGTH;
  return printable(isLong ? `${value.slice(0, MAX_INLINE_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : value);
}

/** Users' text is shown as code, in which GitHub makes no link and no mention. */
function code(value: string): InlineCode {
  return { type: 'inlineCode', value: shortened(value) };
}

/** A code span in a table has no way to hold a backslash before a pipe: the cell would end there. */
export function cellCode(value: string): InlineCode {
  return code(value.replaceAll('\\|', '\\u{5c}|'));
}

/** The same for a `<summary>`, which holds HTML and not Markdown. */
function htmlCode(value: string): string {
  return `<code>${shortened(value).replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)}</code>`;
}

function folded(summaryHtml: string, children: readonly RootContent[], isOpen = false): RootContent[] {
  return [
    html(`<details${isOpen ? ' open' : ''}>\n<summary>${summaryHtml}</summary>`),
    ...children,
    html('</details>'),
  ];
}

function joined(parts: readonly PhrasingContent[][], separator: PhrasingContent): PhrasingContent[] {
  return parts.flatMap((part, index) => (index ? [separator, ...part] : part));
}

export function row(cells: readonly (string | PhrasingContent[])[]): TableRow {
  return {
    type: 'tableRow',
    children: cells.map((cell) => ({ type: 'tableCell', children: typeof cell === 'string' ? [text(cell)] : cell })),
  };
}

function agentRow(agent: AgentReport, pathOf: Style['pathOf']): TableRow {
  const { name, status, tokens, previousTokens, unchangedTokens } = agent;
  const details = status === 'added' ? agent.changes.map(detailOf) : detailsOf(agent);
  const lines: PhrasingContent[][] = details
    .slice(0, MAX_DETAILS)
    .map(({ kind, path, note }) => [text(`${kind} `), cellCode(pathOf(path)), text(note && ` ${note}`)]);
  if (details.length > MAX_DETAILS) lines.push([text(`and ${details.length - MAX_DETAILS} more`)]);
  return row([
    [cellCode(name)],
    status,
    formatNumber(previousTokens),
    formatNumber(tokens),
    formatDelta(tokens - previousTokens),
    status === 'changed' ? formatNumber(unchangedTokens) : '',
    joined(lines, html('<br>')),
  ]);
}

function agentTable(rows: readonly TableRow[]): Table {
  const head = row(['Agent', 'Status', 'Tokens before', 'Tokens after', 'Change', 'Leading tokens kept', 'Fragments']);
  return { type: 'table', align: [null, null, 'right', 'right', 'right', 'right', null], children: [head, ...rows] };
}

function diffSide({ words }: Edit, side: 'added' | 'removed'): string[] {
  const runs = words.filter(({ kind }) => kind === side || kind === 'same');
  if (!runs.length) return [];
  const whole = runs.map((run) => run.text).join('');
  const lines = whole
    .slice(0, MAX_DIFF_SIDE_LENGTH)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `${side === 'added' ? '+' : '-'} ${printable(line)}`);
  const cut = whole.length - MAX_DIFF_SIDE_LENGTH;
  return cut > 0 ? [...lines, `@@ ${plural(cut, 'more character')} cut @@`] : lines;
}

/** A diff fence marks whole lines, and a prompt's lines are long, so the changed words are named above it. */
function changedWords({ words }: Edit): RootContent[] {
  const changed = words.filter((run) => run.kind !== 'same' && run.text.trim());
  const isReworded = words.some(({ kind }) => kind === 'same') && changed.every((run) => !run.text.includes('\n'));
  if (!isReworded || !changed.length || changed.length > MAX_MARKED_WORDS) return [];
  const marked = changed.map((run) => {
    const tag = run.kind === 'added' ? 'ins' : 'del';
    return [html(`<${tag}>`), code(run.text.trim()), html(`</${tag}>`)];
  });
  return [{ type: 'paragraph', children: joined(marked, text(' ')) }];
}

function editBlocks(edit: Edit, pathOf: Style['pathOf'], isOpen: boolean): RootContent[] {
  const { file, line, heading, tokenDelta, agents } = edit;
  const place = htmlCode(`${pathOf(file)}:${line}`) + (heading ? ` under ${htmlCode(heading)}` : '');
  const diff = [...diffSide(edit, 'removed'), ...diffSide(edit, 'added')].join('\n');
  return folded(
    `${place}: ${formatDelta(tokenDelta)} tokens in ${listOf(agents.map(htmlCode), 8)}`,
    [...changedWords(edit), { type: 'code', lang: 'diff', value: diff }],
    isOpen,
  );
}

function diagnosticBlock(diagnostic: Diagnostic, pathOf: Style['pathOf']): RootContent {
  return { type: 'code', lang: 'text', value: formatDiagnostics([diagnostic], styleWith(false, pathOf)).trimEnd() };
}

/** Counts the report's bytes, and remembers what did not fit. */
export class SizeLimit {
  readonly cut: string[] = [];
  #bytes = 0;

  /** The nodes of as many leading items as keep the whole report within `maxBytes`. */
  take<Item, Node extends RootContent>(
    items: readonly Item[],
    noun: string,
    maxBytes: number,
    nodesOf: (item: Item) => Node[],
  ): Node[] {
    const taken: Node[] = [];
    for (const [index, item] of items.entries()) {
      const nodes = nodesOf(item);
      const bytes = this.#bytes + Buffer.byteLength(`${stringify(nodes)}\n`);
      if (bytes > maxBytes) {
        this.cut.push(plural(items.length - index, noun));
        break;
      }
      this.#bytes = bytes;
      taken.push(...nodes);
    }
    return taken;
  }
}

function editedNote(path: string): RootContent {
  const note = [
    text(' was edited after it was built. '),
    code('promptc pull'),
    text(' moves the edits into the sources.'),
  ];
  return { type: 'paragraph', children: [code(path), ...note] };
}

export function cutNote(cut: readonly string[]): RootContent {
  const label: PhrasingContent = { type: 'strong', children: [text('Cut to fit a GitHub comment:')] };
  return {
    type: 'paragraph',
    children: [label, text(` ${cut.join(', ')}. `), code('--format json'), text(' gives everything.')],
  };
}

/** A pull-request comment or job summary. */
export function formatMarkdown(result: Result, pathOf: Style['pathOf']): string {
  const { ok, diagnostics, agents, edits, staleIgnored } = result;
  const headline = [agents.length ? countAgents(agents) : '', countDiagnostics(diagnostics)].filter(Boolean).join('; ');
  const affected = agents.filter(({ status }) => status !== 'unchanged');
  const limit = new SizeLimit();
  // A warning that this change did not bring, and that fails nothing, is not what the reader came for.
  const isAside = ({ severity, isNew }: Diagnostic): boolean =>
    severity === 'warning' && (isNew === false || (ok && !isNew));
  const aside = diagnostics.filter(isAside);
  const blocksOf = (some: readonly Diagnostic[], maxBytes: number): RootContent[] =>
    limit.take(some, 'diagnostic', maxBytes, (diagnostic) => [diagnosticBlock(diagnostic, pathOf)]);
  const problems = blocksOf(errorsFirst(diagnostics.filter((each) => !isAside(each))), MAX_BYTES / 4);
  const notes = limit.take(result.edited ?? [], 'edited output', MAX_BYTES / 3, (path) => [editedNote(pathOf(path))]);
  const rows = limit.take(affected, 'agent', (2 * MAX_BYTES) / 3, (agent) => [agentRow(agent, pathOf)]);
  const diffs = limit.take(edits, 'edit', MAX_BYTES, (edit) =>
    editBlocks(edit, pathOf, edits.length <= MOST_OPEN_EDITS),
  );
  const warnings = blocksOf(aside, MAX_BYTES);

  const report: RootContent[] = [
    { type: 'heading', depth: 2, children: [text(`Prompts: ${headline || 'no agents'}`)] },
  ];
  if (rows.length) report.push(agentTable(rows));
  report.push(...diffs, ...problems, ...notes);
  if (staleIgnored) report.push({ type: 'paragraph', children: [text(`${describeStaleIgnored(staleIgnored)}.`)] });
  const since = aside[0]?.isNew === false ? ' from before this change' : '';
  if (warnings.length) report.push(...folded(countDiagnostics(aside) + since, warnings));
  if (limit.cut.length) report.push(cutNote(limit.cut));
  return stringify(report);
}
