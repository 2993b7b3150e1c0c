import { normalizeLineEnds } from '../base/decode.js';
import type { Problem } from '../base/diagnostic.js';
import { lineAt, type Span, textOf } from '../base/source-file.js';
import type { Output } from '../compiler/index.js';
import { SourceMap } from '../compiler/index.js';
import { hunksOf } from './hunks.js';

/** The source of the output's line at `offset`, or of the nearest line above it that has one. */
function sourceNear({ content, prompt }: Output, offset: number): Span | undefined {
  const line = lineAt({ path: '', text: content }, Math.min(offset, content.trimEnd().length));
  const promptStart = content.indexOf(prompt.text);
  // Escaping changes the text, so then the line is looked up by its words.
  const start = promptStart === -1 ? prompt.text.indexOf(textOf(line) || '\0') : line.start - promptStart;
  const upToLine = new SourceMap(prompt.segments).slice(0, start + 1);
  const origin = upToLine.findLast((segment) => segment.origin)?.origin;
  return origin && lineAt(origin.source, Math.max(origin.start, origin.end - 1));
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
      const edit = { offset: Math.min(offset - growth, text.length), belongs: sourceNear(output, offset) };
      growth += after.length - before.length;
      return edit;
    });
  return (
    edits.find(({ belongs }) => !changed.has(belongs?.source.path)) ?? edits[0] ?? { offset: 0, belongs: undefined }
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
