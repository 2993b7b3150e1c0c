import type { FilePosition } from '../../base/source-file.js';
import { formatNumber, plural } from '../../base/wording.js';
import { printable, type Style, tableLines } from '../style.js';
import type { Blame, Origin } from './blame.js';
import type { ExplainedBranch } from './branches.js';
import type { ExplainedAttachment, Explanation } from './explain.js';

const BAR_WIDTH = 24;

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function table(
  title: string,
  rows: readonly (readonly string[])[],
  rightAligned: readonly number[],
  { colors }: Style,
): string[] {
  const cells = rows.map((row) => row.map(printable));
  const lines = tableLines(cells, rightAligned).map((line) => `${colors.dim('│')} ${line}`.trimEnd());
  return rows.length ? ['', colors.bold(title), ...lines] : [];
}

function budgetLines({ budgets }: Explanation, style: Style): string[] {
  const { green, yellow, red, dim } = style.colors;
  const rows = budgets.map(({ category, used, limit, reserved, worstCase }) => {
    const filled = Math.min(BAR_WIDTH, Math.ceil((BAR_WIDTH * used) / Math.max(1, limit)));
    const notes = [
      used > limit ? `${formatNumber(used - limit)} over` : '',
      reserved ? `${formatNumber(reserved)} reserved` : '',
      worstCase && `when ${worstCase}`,
    ];
    return [
      category,
      '█'.repeat(filled).padEnd(BAR_WIDTH, '░'),
      formatNumber(used),
      `of ${formatNumber(limit)}`,
      notes.filter(Boolean).join('; '),
    ];
  });
  const tints = budgets.map(({ used, limit }) => (used > limit ? red : used > 0.9 * limit ? yellow : green));
  return table('Budgets, in the worst case', rows, [2], style).map((line, index) =>
    line.replace(/█+/, tints[index - 2] ?? String).replace(/░+/, dim),
  );
}

function unreachedLines({ unreached }: Explanation, style: Style): string[] {
  if (unreached?.length === 0) return ['', 'The cases reach every branch.'];
  const rows = unreached?.map(({ file, line, tag }) => [`${style.pathOf(file)}:${line}`, shortened(tag, 60)]);
  return table('No case reaches', rows ?? [], [], style);
}

export function formatExplanation(explanation: Explanation, style: Style): string {
  const { agent, tokens, sections, leftOut, tools, reminders, cacheablePrefix } = explanation;
  const { pathOf, colors } = style;
  const sectionRows = sections.map(({ line, section, file, layer, category, reserved, reason, ...each }) => [
    String(line),
    section,
    formatNumber(each.tokens),
    category,
    pathOf(file),
    layer,
    [shortened(reason, 48), reserved ? `${formatNumber(reserved)} reserved` : ''].filter(Boolean).join('; '),
  ]);
  const attachmentRow = (each: ExplainedAttachment): string[] => [
    each.name,
    formatNumber(each.tokens),
    pathOf(each.file),
    each.isActive ? '' : 'off',
  ];
  const branchRow = ({ file, line, tag, isOn, isDecidedAtRunTime }: ExplainedBranch): string[] => [
    isOn === undefined ? 'by item' : isOn ? 'on' : 'off',
    `${pathOf(file)}:${line}`,
    shortened(tag, 60),
    isDecidedAtRunTime ? 'at run time' : '',
  ];
  const { endsAt } = cacheablePrefix;
  const end = endsAt
    ? `, up to ${endsAt.placeholder} at ${printable(pathOf(endsAt.file))}:${endsAt.line}`
    : ', the whole prompt';
  return [
    `${colors.bold(agent)}: ${plural(tokens, 'token')} in ${plural(sections.length, 'section')}`,
    ...table(
      'Sections',
      [['line', 'section', 'tokens', 'category', 'source', 'layer', ''], ...sectionRows],
      [0, 2],
      style,
    ),
    ...table(
      'Left out',
      leftOut.map(({ file, reason }) => [pathOf(file), reason]),
      [],
      style,
    ),
    ...table('Messages', explanation.messages.map(attachmentRow), [1], style),
    ...table('Tools', tools.map(attachmentRow), [1], style),
    ...table('Reminders', reminders.map(attachmentRow), [1], style),
    ...table('Templates', explanation.templates.map(attachmentRow), [1], style),
    ...table('Branches', explanation.branches.map(branchRow), [], style),
    ...unreachedLines(explanation, style),
    ...budgetLines(explanation, style),
    '',
    `${colors.bold('Cacheable prefix')}: ${plural(cacheablePrefix.tokens, 'token')}${end}`,
    '',
  ].join('\n');
}

export function formatBlame(agent: string, { line, text, origins }: Blame, style: Style): string {
  const placeText = ({ file = '', line: number, column }: Partial<FilePosition>): string =>
    `${style.pathOf(file)}:${number}:${column}`;
  const row = (origin: Origin): string[] => {
    if (origin.kind === 'separator') return ['the separator between fragments'];
    const notes = [
      origin.definedAt ? `the var ${origin.name}, set at ${placeText(origin.definedAt)}` : '',
      origin.kind === 'placeholder' ? 'filled at run time' : '',
      ...origin.includedAt.map((place) => `included at ${placeText(place)}`),
    ];
    return [
      placeText(origin),
      origins.length > 1 ? `"${shortened(origin.text, 40)}"` : '',
      notes.filter(Boolean).join(', '),
    ];
  };
  const [, , ...rows] = table('', origins.map(row), [], style);
  return `${style.colors.bold(`${agent}:${line}`)}  ${printable(text)}\n${rows.join('\n')}\n`;
}
