import type { Report } from '../../base/diagnostic.js';
import { lineAt, type SourceFile } from '../../base/source-file.js';
import type { Frame, Prompt } from '../model/output.js';
import { generated, type Segment, withoutBlankLines } from '../model/segments.js';

function slice(source: SourceFile, start: number, end: number): Segment[] {
  return start < end ? [{ kind: 'text', text: source.text.slice(start, end), origin: { source, start, end } }] : [];
}

/** How many segments the frontmatter that a target wrote takes, with the blank line after it. */
function frontmatterLength(segments: readonly Segment[]): number {
  const isFence = (segment: Segment | undefined): boolean =>
    segment?.kind === 'generated' && segment.text.startsWith('---\n');
  if (!isFence(segments[0])) return 0;
  const end = segments.findIndex((segment, index) => index > 0 && isFence(segment)) + 1;
  return end + Number(segments[end]?.kind === 'generated' && segments[end].text === '\n');
}

/** A target makes up a name that its runtime needs, but typed frontmatter is written as it is. */
function reportMissingName(written: readonly Segment[], { fragment }: Frame, report: Report): void {
  const name = written.find((each) => each.kind === 'setting' && each.isDefault && each.key.join() === 'name');
  if (!name || !fragment.data || fragment.data.entries.some(({ key }) => key === 'name')) return;
  report({
    code: 'target-invalid',
    severity: 'warning',
    at: lineAt(fragment.source, 0),
    message: 'this frontmatter has no `name`, and a runtime may skip the file for that',
    help: `add \`${name.text.trim()}\``,
  });
}

/** A target's file with the source's own frontmatter, first blank lines and ending in place of the usual ones. */
export function framed(
  written: readonly Segment[],
  prompt: Prompt,
  frame: Frame,
  trims: boolean,
  report: Report,
): Segment[] {
  const { source, bodyStart } = frame.fragment;
  const { text } = source;
  const top = { source, start: 0, end: 0 };
  const cut = frontmatterLength(written);
  reportMissingName(written.slice(0, cut), frame, report);
  const bom = frame.hasBom ? [generated('\ufeff', top)] : [];
  const body = written.slice(cut);
  if (!trims) return [...bom, ...slice(source, 0, bodyStart), ...body];

  const own = withoutBlankLines(text.slice(bodyStart));
  if (!own.end) {
    if (!body.length) return [...bom, ...slice(source, 0, text.length)];
    const gap = bodyStart ? [generated(text[bodyStart - 1] === '\n' ? '\n' : '\n\n', top)] : [];
    return [...bom, ...slice(source, 0, bodyStart), ...gap, ...body];
  }
  const head = [...bom, ...slice(source, 0, bodyStart + own.start)];
  const endsFile = prompt.placed.at(-1)?.fragment.listed.parsed === frame.fragment && body.at(-1)?.kind === 'separator';
  return head.concat(endsFile ? [...body.slice(0, -1), ...slice(source, bodyStart + own.end, text.length)] : body);
}
