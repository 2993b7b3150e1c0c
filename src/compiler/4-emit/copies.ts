import type { Report } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import { MAX_SOURCE_BYTES } from '../../base/limits.js';
import type { Output, PlacedCopy, Prompt } from '../model/output.js';
import { generated } from '../model/segments.js';

/** Side files as outputs. `prompt` is that of the file that they accompany. */
export function emitCopies(copies: readonly PlacedCopy[], prompt: Prompt, files: Files, report: Report): Output[] {
  return copies.flatMap(({ from, ...destination }) => {
    const { at } = destination;
    const bytes = files.read(from.realPath);
    if (!bytes) {
      report({ code: 'fragment-missing', at, message: `${from.path} went away while it was being read` });
      return [];
    }
    if (bytes.length > MAX_SOURCE_BYTES) {
      const help = "keep it in the skill's own folder, where promptc leaves it alone";
      report({ code: 'limit-exceeded', at, message: `${from.path} is over 4 MiB`, help });
      return [];
    }
    const content = Buffer.from(bytes).toString();
    return { ...destination, content, segments: [generated(content, at)], prompt, copy: { from, bytes } };
  });
}
