import type { OutputFile } from '../../api.js';
import { h } from '../dom.js';
import { line, linesOf, sentences } from './text.js';
import { type Copied, chip, copyButton, empty, fileLink, path } from './widgets.js';

function outputFile(file: OutputFile, whyNotOnDisk: string, copied: Copied | undefined): HTMLElement {
  const lines = linesOf(file.runs).map((runs, index, all) => line(runs, all[index - 1], index + 1));
  return h(
    'article.panel.file',
    { 'data-key': file.path },
    h(
      'header',
      {},
      file.isOnDisk ? fileLink(file.path) : [path(file.path), chip('warning', 'preview')],
      !file.isOnDisk && h('span.note', {}, `The file does not hold this text${whyNotOnDisk}.`),
      file.isManaged && h('span.note', {}, 'This is only the block that promptc manages.'),
      copyButton('button.button', file.path, 'Copy', copied),
    ),
    sentences('div.lines', file.path, lines),
  );
}

/** `whyNotOnDisk` ends the sentence that marks a file as a preview. */
export function files(outputs: readonly OutputFile[], whyNotOnDisk: string, copied: Copied | undefined): HTMLElement {
  if (!outputs.length) return empty('No file', 'This choice writes none. Choose a target above.');
  return h(
    'div.stack',
    {},
    outputs.map((file) => outputFile(file, whyNotOnDisk, copied)),
  );
}
