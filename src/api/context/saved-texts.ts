// A copy of each output is kept, since an edit to one destroys the text that it must be compared with. All copies are
// in one file. A build adds only those that the file lacks, so the last copy of a path counts.
import type { RunContext } from './run-context.js';

/** Scripts and references are kept for merging. Larger side files would slow every build, so only git has them. */
const MAX_SAVED_COPY_BYTES = 64 * 1024;

/** The file is written anew once it is this many times as large as the copies that count. */
const MOST_GROWTH = 2;

// Bytes that UTF-8 never uses mark the copies, so that nothing needs escaping and an unfinished copy is passed over.
const COPY_START = 0xff;
const FIELD_END = 0xfe;

interface Copy {
  readonly path: string;
  /** Tells one text from another without decoding it. */
  readonly stamp: string;
  readonly text: string | Buffer;
}

function bytesOf(copies: readonly Copy[]): Buffer {
  const fieldsOf = ({ path, stamp, text }: Copy): string[] => [path, stamp, text.toString()];
  const size = copies.flatMap(fieldsOf).reduce((sum, field) => sum + Buffer.byteLength(field) + 1, copies.length);
  const bytes = Buffer.allocUnsafe(size);
  let offset = 0;
  for (const copy of copies) {
    offset = bytes.writeUInt8(COPY_START, offset);
    for (const field of fieldsOf(copy)) offset = bytes.writeUInt8(FIELD_END, offset + bytes.write(field, offset));
  }
  return bytes;
}

function split(bytes: Buffer, mark: number): Buffer[] {
  const parts: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf(mark); end !== -1; end = bytes.indexOf(mark, start)) {
    parts.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...parts, bytes.subarray(start)];
}

function copiesIn(file: Buffer = Buffer.alloc(0)): Map<string, Copy> {
  const copies = new Map<string, Copy>();
  for (const part of split(file, COPY_START)) {
    const [path, stamp, text] = split(part, FIELD_END).slice(0, -1);
    if (path && stamp && text) copies.set(String(path), { path: String(path), stamp: String(stamp), text });
    // An earlier copy must not stand in for one that was cut short.
    else if (path) copies.delete(String(path));
  }
  return copies;
}

function readFile({ workspace }: RunContext): Buffer | undefined {
  return workspace.state.readBytes(workspace.stateName('outputs'));
}

/** The last build's outputs, by path. */
export function readSavedTexts(context: RunContext): Map<string, string> {
  return new Map(Array.from(copiesIn(readFile(context)), ([path, { text }]) => [path, text.toString()]));
}

/** This build's copies, and after a build of some agents, the others' too. */
function wantedCopies(
  { hashedOutputs, isWholeProject }: RunContext,
  saved: ReadonlyMap<string, Copy>,
): Map<string, Copy> {
  const wanted = new Map(isWholeProject ? [] : saved);
  for (const { output, hash } of hashedOutputs) {
    const { path, content, copy } = output;
    if (copy && copy.bytes.length > MAX_SAVED_COPY_BYTES) wanted.delete(path);
    // The lock's hash is the same for either kind of line end.
    else wanted.set(path, { path, stamp: `${hash} ${content.length}`, text: content });
  }
  return wanted;
}

export function saveBuiltTexts(context: RunContext): void {
  const { state } = context.workspace;
  const name = context.workspace.stateName('outputs');
  const file = readFile(context);
  const saved = copiesIn(file);
  const wanted = wantedCopies(context, saved);
  const lacking = [...wanted.values()].filter(({ path, stamp }) => saved.get(path)?.stamp !== stamp);
  const hasUnwanted = [...saved.keys()].some((path) => !wanted.has(path));
  if (!lacking.length && !hasUnwanted) return;

  const countingBytes = [...saved.values()].reduce((sum, { text }) => sum + text.length, 0);
  const mayAppend = file && !hasUnwanted && file.length < MOST_GROWTH * countingBytes;
  if (!mayAppend || !state.tryAppend(name, bytesOf(lacking))) state.tryWrite(name, bytesOf([...wanted.values()]));
}
