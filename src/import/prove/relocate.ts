import { type Diagnostic, locate } from '../../base/diagnostic.js';
import { lineAt, lineEndAt, type Span } from '../../base/source-file.js';
import type { NewFragment } from '../place/fragments.js';

function originalLine({ draft: { frontmatter, section } }: NewFragment, line: number): Span {
  const { source, start, end } = section.at;
  let offset = start;
  for (let count = frontmatter.split('\n').length; count < line; count++)
    offset = Math.min(end, lineEndAt(source.text, offset) + 1);
  return lineAt(source, offset);
}

/** A failed import writes nothing, so what the compiler says of the new files is shown at the originals. */
export function relocate(
  diagnostics: readonly Diagnostic[],
  created: readonly NewFragment[],
  agents: readonly { readonly name: string; readonly original: { readonly path: string } }[],
): Diagnostic[] {
  const fragments = new Map(created.map((fragment) => [fragment.path, fragment]));
  const originals = new Map(agents.map(({ name, original }) => [name, original]));
  return diagnostics.map(({ fix: _fix, ...diagnostic }) => {
    const { file = '', line = 1, excerpt: _excerpt, ...rest } = diagnostic;
    const fragment = fragments.get(file);
    if (fragment) return { ...diagnostic, ...locate(originalLine(fragment, line)), related: [] };
    const original = originals.get(diagnostic.agents[0] ?? '');
    if (!original) return diagnostic;
    return { ...rest, file: original.path, line: 1, column: 1, endLine: 1, endColumn: 1, related: [] };
  });
}
