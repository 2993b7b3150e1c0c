import { SegmentIndex } from '../compiler/fold/segments.js';
import type { Output } from '../compiler/targets/emit.js';
import { normalizeLineEnds } from '../source/decode.js';
import type { Problem } from '../source/diagnostic.js';
import { lineAt, type Span, textOf } from '../source/source-file.js';
import { commonPrefixLength } from './hunks.js';

/** The source of the output's line at `offset`, or of the nearest line above it that has one. */
function sourceNear({ content, prompt }: Output, offset: number): Span | undefined {
  const line = lineAt({ path: '', text: content }, Math.min(offset, content.trimEnd().length));
  const promptStart = content.indexOf(prompt.text);
  // Escaping changes the text, so then the line is looked up by its words.
  const start = promptStart === -1 ? prompt.text.indexOf(textOf(line) || '\0') : line.start - promptStart;
  const upToLine = new SegmentIndex(prompt.segments).slice(0, start + 1);
  const origin = upToLine.findLast((segment) => segment.origin)?.origin;
  return origin && lineAt(origin.source, Math.max(origin.start, origin.end - 1));
}

/** Says where a file differs from what promptc would write, and in which fragment that edit belongs. */
export function describeForeignText(
  output: Output,
  file: string,
  own: string,
  wasOurs: boolean,
): Omit<Problem, 'code'> {
  const source = { path: output.path, text: normalizeLineEnds(file) };
  const text = normalizeLineEnds(own);
  const force = 'run `promptc build --force`, which saves a copy under .promptc/backups';
  if (!wasOurs) {
    const help = `bring it in with \`promptc import\`, or move it, or ${force}`;
    return { at: lineAt(source, 0), message: `${output.path} was not written by promptc`, help };
  }
  const shared = commonPrefixLength(text, output.content);
  const belongs = sourceNear(output, shared);
  return {
    at: lineAt(source, Math.max(0, source.text.indexOf(text)) + shared),
    message: `${output.path} was edited after it was built`,
    related: belongs && [{ at: belongs, message: 'the edit belongs here' }],
    help: `make the edit in ${belongs?.source.path ?? 'the sources or the manifest'}, then ${force}`,
  };
}
