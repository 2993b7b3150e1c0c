import { normalizeLineEnds } from '../base/decode.js';
import type { Problem } from '../base/diagnostic.js';
import { lineAt, lineStartAt, type Span } from '../base/source-file.js';
import type { Output, Segment } from '../compiler/index.js';
import { SourceMap } from '../compiler/index.js';
import { hunksOf } from './hunks.js';

/** The last character up to `offset` that has an origin. Words added at the end of a line or a string go with it. */
function segmentAt({ content, segments }: Output, offset: number): Segment | undefined {
  const end = Math.min(offset, content.trimEnd().length);
  const upToEdit = new SourceMap(segments).slice(0, end + 1);
  const isMidLine = end > lineStartAt(content, end);
  if (isMidLine && (content[end] === '\n' || upToEdit.at(-1)?.kind === 'generated'))
    return new SourceMap(upToEdit).slice(0, end).findLast(({ origin }) => origin);
  return upToEdit.findLast(({ origin }) => origin);
}

function sourceLineOf(segment: Segment | undefined): Span | undefined {
  if (!segment?.origin) return undefined;
  const { source, start, end } = segment.origin;
  return lineAt(source, segment.kind === 'text' || segment.kind === 'jinja' ? end - 1 : start);
}

const MOST_HUNKS = 50;

/** The first difference that no edit of a source explains, or else the first of all. */
function findEdit(
  output: Output,
  text: string,
  wasBuilt: (text: string) => boolean,
): { readonly offset: number; readonly belongs: Span | undefined } {
  const changedFragments = output.prompt.placed.filter(({ fragment }) => !wasBuilt(fragment.text));
  const changed = new Set(
    changedFragments.flatMap(({ fragment }) => fragment.segments.map(({ origin }) => origin?.source.path)),
  );
  let growth = 0;
  const edits = hunksOf(text, output.content)
    .slice(0, MOST_HUNKS)
    .map(({ before, after, offset }) => {
      const segment = segmentAt(output, offset);
      const edit = {
        offset: Math.min(offset - growth, text.length),
        belongs: sourceLineOf(segment),
        isSetting: segment?.kind === 'setting',
      };
      growth += after.length - before.length;
      return edit;
    });
  const unexplained = edits.filter(({ belongs }) => !changed.has(belongs?.source.path));
  // A setting may differ because the manifest changed, which `wasBuilt` cannot tell.
  return (
    unexplained.find(({ isSetting }) => !isSetting) ?? unexplained[0] ?? edits[0] ?? { offset: 0, belongs: undefined }
  );
}

/** Says where a file was edited, and in which fragment that belongs. No `wasBuilt` means that it never was promptc's. */
export function describeForeignText(
  output: Output,
  file: string,
  own: string,
  wasBuilt: ((text: string) => boolean) | undefined,
): Omit<Problem, 'code'> {
  const source = { path: output.path, text: normalizeLineEnds(file) };
  const text = normalizeLineEnds(own);
  const force = 'run `promptc build --force`, which saves a copy under .promptc/backups';
  if (!wasBuilt) {
    const help = `bring it in with \`promptc import\`, or move it, or ${force}`;
    return { at: lineAt(source, 0), message: `${output.path} was not written by promptc`, help };
  }
  const { offset, belongs } = findEdit(output, text, wasBuilt);
  return {
    at: lineAt(source, Math.max(0, source.text.indexOf(text)) + offset),
    message: `${output.path} was edited after it was built`,
    related: belongs && [{ at: belongs, message: 'the edit belongs here' }],
    help: `make the edit in ${belongs?.source.path ?? 'the sources or the manifest'}, then ${force}`,
  };
}
