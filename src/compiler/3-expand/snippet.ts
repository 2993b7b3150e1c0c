import type { Report } from '../../base/diagnostic.js';
import type { Range, Span } from '../../base/source-file.js';
import { parseSnippet } from '../1-parse/fragment/parse.js';
import type { Segment } from '../model/segments.js';
import type { Expander } from './expand.js';

/** Text that was decoded from a file, as a YAML value or an XML element is. */
export interface Snippet {
  readonly text: string;
  /** What its includes are relative to. */
  readonly name: string;
  readonly locate: (range: Range) => Span;
}

/** Expands a snippet like a fragment, and points its origins and problems back at the real file. */
export function expandSnippet({ text, name, locate }: Snippet, expander: Expander, report: Report): Segment[] {
  const source = { path: name, text };
  const relocate = (span: Span): Span => (span.source === source ? locate(span) : span);
  const { segments } = expander.expand(parseSnippet(source), [{ ref: { name, realPath: '' } }], (problem) => {
    const related = problem.related?.map(({ at, message }) => ({ at: relocate(at), message }));
    report({ ...problem, related, at: typeof problem.at === 'object' ? relocate(problem.at) : problem.at });
  });
  return segments.flatMap((segment): Segment[] => {
    if (segment.kind === 'separator' || segment.origin.source !== source) return [segment];
    if (segment.kind !== 'text') return [{ ...segment, origin: locate(segment.origin) }];
    let start = segment.origin.start;
    return segment.text.split(/(?<=\n)/).map((line) => {
      start += line.length;
      return { kind: 'generated', text: line, origin: locate({ start: start - line.length, end: start }) };
    });
  });
}
