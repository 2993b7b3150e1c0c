import type { Report } from '../../../base/diagnostic.js';
import type { Outline } from '../../../base/markdown/outline.js';
import type { SourceFile } from '../../../base/source-file.js';

const NOTE_OR_INCLUDE = /<!--\s*promptc:|\{file:[^\s{}"]+\.(?:md|mdc|txt|xml)\}/i;

/** Indented XML becomes code after a blank line, which few authors mean, and a private note in it reaches the model. */
export function checkIndentedCode(source: SourceFile, { indentedBlocks }: Outline, report: Report): void {
  for (const { start, end } of indentedBlocks) {
    const found = NOTE_OR_INCLUDE.exec(source.text.slice(start, end));
    if (!found) continue;
    report({
      code: 'indented-code',
      at: { source, start: start + found.index, end: start + found.index + found[0].length },
      message: `this ${found[0].startsWith('<') ? 'note' : 'include'} is indented as code, so it stays in the prompt as text`,
      help: 'indent the block by less than four spaces, or put it in a fence if it is meant as code',
    });
  }
}
