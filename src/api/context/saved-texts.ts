// A copy of each output is kept, since an edit to one destroys the text that it must be compared with. All copies are
// in one file. A build adds only the outputs that changed, so the last copy of a path counts.
import { groupBy } from '../../base/collections.js';
import type { RunContext } from './run-context.js';

/** Scripts and references are kept for merging. Larger side files would slow every build, so only git has them. */
const MAX_SAVED_COPY_BYTES = 64 * 1024;

/** The file is written anew once it is this many times as large as the outputs. */
const MOST_GROWTH = 3;

type SavedText = [path: string, text: string];

// Bytes that UTF-8 never uses mark the copies, so that nothing needs escaping and an unfinished copy is passed over.
const START = 0xff;
const END = 0xfe;
const COPY = /\xff([^\xfe\xff]*)\xfe([^\xfe\xff]*)\xfe/g;

function bytesOf(texts: readonly SavedText[]): Buffer {
  const bytes = Buffer.allocUnsafe(texts.flat().reduce((sum, text) => sum + Buffer.byteLength(text), 3 * texts.length));
  let offset = 0;
  for (const saved of texts) {
    offset = bytes.writeUInt8(START, offset);
    for (const text of saved) offset = bytes.writeUInt8(END, offset + bytes.write(text, offset));
  }
  return bytes;
}

/** The last build's outputs, by path. */
export function readSavedTexts({ workspace }: RunContext): Map<string, string> {
  const file = workspace.state.readBytes(workspace.stateName('outputs'))?.toString('latin1') ?? '';
  const decoded = (bytes = ''): string => Buffer.from(bytes, 'latin1').toString();
  return new Map(Array.from(file.matchAll(COPY), ([, path, text]) => [decoded(path), decoded(text)]));
}

export function saveBuiltTexts(context: RunContext): void {
  const { workspace, snapshots, history, isWholeProject } = context;
  const recorded = groupBy(history.record.files, ({ path }) => path);
  const changedPaths = new Set(
    snapshots
      .flatMap(({ locked }) => locked.outputs)
      .filter(({ path, hash }) => !recorded.get(path)?.every((file) => file.hash === hash))
      .map(({ path }) => path),
  );
  const texts = snapshots
    .flatMap(({ built }) => built.outputs)
    .filter(({ copy }) => !copy || copy.bytes.length <= MAX_SAVED_COPY_BYTES)
    .map(({ path, content }): SavedText => [path, content]);
  const changed = texts.filter(([path]) => changedPaths.has(path));

  const name = workspace.stateName('outputs');
  const mostBytes = MOST_GROWTH * texts.reduce((sum, [, text]) => sum + text.length, 0);
  const mayAppend = changed.length < texts.length && !context.hasFormerOutputs;
  if (mayAppend && workspace.state.tryAppend(name, bytesOf(changed), mostBytes)) return;
  workspace.state.tryWrite(
    name,
    bytesOf(isWholeProject ? texts : [...new Map([...readSavedTexts(context), ...texts])]),
  );
}
