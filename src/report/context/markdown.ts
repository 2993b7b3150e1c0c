import type { RootContent } from 'mdast';
import { groupBy } from '../../base/collections.js';
import { cellCode, cutNote, MAX_BYTES, row, SizeLimit, stringify, text } from '../markdown.js';
import type { RuntimeContext } from './describe.js';
import { changeRowsOf, headlineOf, type Row, rowsOf } from './format.js';

function paragraph(words: string): RootContent {
  return { type: 'paragraph', children: [text(words)] };
}

/** A pull-request comment. Runtimes for which the same things changed share a table. */
export function formatContextMarkdown(runtimes: readonly RuntimeContext[]): string {
  const isComparison = runtimes.some(({ changes }) => changes);
  const rowsFor = (runtime: RuntimeContext): Row[] => (isComparison ? changeRowsOf(runtime) : rowsOf(runtime));
  const groups = groupBy(runtimes, (runtime) => JSON.stringify(rowsFor(runtime)));
  const unchanged = groups.get('[]') ?? [];
  groups.delete('[]');
  const limit = new SizeLimit();
  const sections = [...groups.values()].flatMap((group, index): RootContent[] => {
    const share = (MAX_BYTES * 0.9 * (index + 1)) / groups.size;
    // A remark quotes paths and globs, which are users' text too.
    const rows = limit.take(group.slice(0, 1).flatMap(rowsFor), 'row', share, ([name, tokens, remark]) => [
      row([[cellCode(name)], tokens, /^[\w ,;:→]*$/.test(remark) ? remark : [cellCode(remark)]]),
    ]);
    const title = group.map((runtime) => `${runtime.name}: ${headlineOf(runtime)}`).join('; ');
    return [
      { type: 'heading', depth: 3, children: [text(title)] },
      { type: 'table', align: [null, 'right', null], children: [row(['File', 'Tokens', 'When']), ...rows] },
    ];
  });
  const names = unchanged.map(({ name }) => name).join(', ');
  const title = isComparison && groups.size ? 'What changed in what the runtimes read' : 'What the runtimes read';
  return stringify([
    { type: 'heading', depth: 2, children: [text(title)] },
    ...sections,
    ...(names ? [paragraph(`${isComparison ? 'No change' : 'Nothing loads'} for ${names}.`)] : []),
    ...(runtimes.length ? [] : [paragraph('This repository shows no sign of a runtime.')]),
    ...(limit.cut.length ? [cutNote(limit.cut)] : []),
  ]);
}
