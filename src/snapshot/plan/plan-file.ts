import { normalizeLineEnds } from '../../base/decode.js';
import type { Problem } from '../../base/diagnostic.js';
import { lineAt } from '../../base/source-file.js';
import type { Output } from '../../compiler/model.js';
import { tooManyBytes } from '../../targets/agents-md.js';
import { contentHash, type LockedFile } from '../lock/lock.js';
import { findBlock, type MarkerFault, ownText, withBlock } from '../managed-block.js';
import { textOfFile } from '../output-text.js';
import { entryFor, type KnownHashes } from './ownership.js';

export type Outcome =
  { readonly state: 'current' } | { readonly state: 'blocked'; readonly problem: Problem } | Rewrite;

export interface Rewrite {
  /** An `edited` file differs from its base, and an `unknown` one has none. */
  readonly state: 'missing' | 'outdated' | 'edited' | 'unknown' | 'left-over';
  /** Absent if the file is to be deleted. */
  readonly bytes: Buffer | undefined;
  /** Without it, the file keeps the permissions that it has. */
  readonly mode?: number | undefined;
  /** The old content, if a copy of it is to be saved first. */
  readonly backup?: Buffer | undefined;
  /** For an unmerged file: the lines of the old content that no source gives. */
  readonly droppedLines?: readonly string[];
  /** The stored entry that shows the old content to be promptc's. */
  readonly replaces?: LockedFile | undefined;
  /** For an edited or unknown file: why it needs `--force`. */
  readonly refusal?: Omit<Problem, 'code'>;
}

function markerProblem(path: string, file: Buffer, { fault, offset }: MarkerFault): Problem {
  const source = { path, text: normalizeLineEnds(file.toString()) };
  const at = lineAt(source, normalizeLineEnds(file.subarray(0, offset).toString()).length);
  return {
    code: 'target-invalid',
    at,
    message: fault,
    help: 'give each block one start marker and one end marker, each on a line of its own',
  };
}

/** Decides whether `own`, which is the whole file or its managed block, may be replaced. */
function replacement(output: Output, file: Buffer, own: string, bytes: Buffer, known: KnownHashes): Outcome {
  const { locked, recorded, imported } = known;
  const replaces = entryFor(own, output.managed ? 'block' : 'file', locked, recorded);
  if (!own.trim() || replaces) return { state: 'outdated', bytes, replaces };
  return { state: entryFor(file.toString(), 'file', imported) ? 'outdated' : 'unknown', bytes, backup: file };
}

function planWholeFile(output: Output, file: Buffer | undefined, known: KnownHashes): Outcome {
  const bytes = Buffer.from(output.hasCrlf ? output.content.replaceAll('\n', '\r\n') : output.content);
  if (!file) return { state: 'missing', bytes };
  if (file.equals(bytes) || textOfFile(file, output) === output.content) return { state: 'current' };
  // A file that holds nothing but promptc's block is promptc's as a whole.
  const block = findBlock(file.toString('latin1'), true);
  const isOnlyBlock = block && 'outer' in block && block.outer.end - block.outer.start === file.length;
  const entryOf = (text: string): LockedFile | undefined => entryFor(text, 'block', known.locked, known.recorded);
  const replaces = isOnlyBlock && entryOf(ownText(file, block, entryOf).text);
  if (replaces) return { state: 'outdated', bytes, replaces };
  return replacement(output, file, file.toString(), bytes, known);
}

/** A file that already holds the prompt, with no markers, is replaced whole: appending a block would double the prompt. */
function takeOver(output: Output, file: Buffer, known: KnownHashes): Pick<Rewrite, 'replaces' | 'backup'> | undefined {
  const text = file.toString();
  const replaces = entryFor(text, 'file', known.locked, known.recorded);
  if (replaces || contentHash(text) === contentHash(output.content)) return { replaces };
  return entryFor(text, 'file', known.imported) && !findBlock(file.toString('latin1'), true)
    ? { backup: file }
    : undefined;
}

function planBlock(
  output: Output,
  { name, maxBytes }: NonNullable<Output['managed']>,
  file: Buffer | undefined,
  known: KnownHashes,
): Outcome {
  if (file?.includes(0)) {
    const message = `${output.path} is not UTF-8 text, so it cannot hold a managed block`;
    return {
      state: 'blocked',
      problem: { code: 'encoding-invalid', at: output.path, message, help: 'save it as UTF-8' },
    };
  }
  const takenOver = file && takeOver(output, file, known);
  const around = takenOver ? '' : (file?.toString('latin1') ?? '');
  const block = findBlock(around, name);
  if (file && block && 'fault' in block) return { state: 'blocked', problem: markerProblem(output.path, file, block) };
  const isCurrent = (text: string): boolean => contentHash(text) === contentHash(output.content);
  const isKnown = (text: string): unknown => isCurrent(text) || entryFor(text, 'block', known.locked, known.recorded);
  const own = file && block && 'inner' in block ? ownText(file, block, isKnown) : undefined;
  const bytes = Buffer.from(withBlock(around, own, Buffer.from(output.content).toString('latin1'), name), 'latin1');
  // Git's CRLF must not make a file too large that is fine with LF.
  const size = bytes.toString('latin1').replaceAll('\r\n', '\n').length;
  if (maxBytes !== undefined && size > maxBytes)
    return { state: 'blocked', problem: tooManyBytes(output.path, size, maxBytes, output.at) };
  if (!file || !own) return { state: file ? 'outdated' : 'missing', bytes, ...takenOver };
  return isCurrent(own.text) ? { state: 'current' } : replacement(output, file, own.text, bytes, known);
}

/** Plans a text file from its stored hashes. It is `unknown` if none of them matches. */
export function planFile(output: Output, file: Buffer | undefined, known: KnownHashes): Outcome {
  return output.managed ? planBlock(output, output.managed, file, known) : planWholeFile(output, file, known);
}
