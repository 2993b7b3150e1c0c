// A copy of each output is kept in `.promptc/`, since an edit to one destroys the text that it must be compared with.
import * as v from 'valibot';
import { groupBy } from '../base/collections.js';
import type { Output } from '../compiler/model.js';
import { isPullUndone, type WriteRecord, type WrittenText, writtenTextSchema } from '../snapshot/lock/write-record.js';
import { placeKey } from '../snapshot/managed-block.js';
import { hashOfText, textOfOutput } from '../snapshot/output-text.js';

/** Scripts and references are kept for merging. Larger side files would slow every build, so only git has them. */
const MOST_SIDE_FILE_BYTES = 64 * 1024;

/** The file has a line of JSON for each output. */
function parseTexts(lines: string | undefined): WrittenText[] {
  return (lines ?? '').split('\n').flatMap((line) => {
    try {
      return v.parse(writtenTextSchema, JSON.parse(line));
    } catch {
      return [];
    }
  });
}

/** The content of the file of copies. A build of some agents passes the `earlier` content, whose other lines are kept undecoded. */
export function textsToKeep(outputs: readonly Output[], commit: string | undefined, earlier?: Buffer): Buffer {
  const rebuilt = new Set(outputs.map((output) => `{"path":${JSON.stringify(placeKey(output.path, output))}`));
  const lines: Buffer[] = [];
  for (let rest = earlier; rest?.includes('\n'); ) {
    const line = rest.subarray(0, rest.indexOf('\n') + 1);
    if (!rebuilt.has(line.toString('utf8', 0, line.indexOf(',"text":')))) lines.push(line);
    rest = rest.subarray(line.length);
  }
  for (const output of outputs.filter(({ copy }) => !copy || copy.bytes.length <= MOST_SIDE_FILE_BYTES)) {
    const copy = { path: placeKey(output.path, output), text: textOfOutput(output), commit };
    lines.push(Buffer.from(`${JSON.stringify(copy)}\n`));
  }
  return Buffer.concat(lines);
}

/** Finds what a build last wrote to an output in this clone, or what `pull` has taken from it since. */
export function lastWrittenFinder(
  record: WriteRecord,
  readCopies: () => string | undefined,
): (output: Output) => WrittenText | undefined {
  const entriesByPath = groupBy(record.files, (file) => placeKey(file.path, file));
  const pulledByPath = new Map(record.pulled?.map((pulled) => [pulled.path, pulled]));
  let copies: ReadonlyMap<string, WrittenText> | undefined;
  return (output) => {
    const path = placeKey(output.path, output);
    const entries = entriesByPath.get(path) ?? [];
    const pulled = pulledByPath.get(path);
    const isUndone = isPullUndone(entries, output);
    if (pulled && !isUndone) return pulled;

    copies ??= new Map(parseTexts(readCopies()).map((copy) => [copy.path, copy]));
    const copy = copies.get(path);
    const hashes = entries.filter(({ pulledOver }) => !(isUndone && pulledOver)).map(({ hash }) => hash);
    if (copy && hashes.includes(hashOfText(copy.text, output))) return copy;
    const text = textOfOutput(output);
    return hashes.at(-1) === hashOfText(text, output) ? { path, text } : undefined;
  };
}
