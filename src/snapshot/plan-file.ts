import { normalizeLineEnds } from '../base/decode.js';
import type { Problem } from '../base/diagnostic.js';
import { lineAt } from '../base/source-file.js';
import type { Output } from '../compiler/index.js';
import { tooManyBytes } from '../targets/agents-md.js';
import { hasConflictMarkers } from './conflicts.js';
import { contentHash, type LockedFile } from './lock.js';
import { type Block, findBlock, type MarkerFault, withBlock, withoutBlock } from './managed-block.js';
import { describeForeignText } from './refusal.js';

export type Outcome =
  { readonly state: 'current' } | { readonly state: 'blocked'; readonly problem: Problem } | Rewrite;

export interface Rewrite {
  readonly state: 'missing' | 'outdated' | 'foreign' | 'left-over';
  /** Absent if the file is to be deleted. */
  readonly bytes: Buffer | undefined;
  /** The old content, if it may hold text that promptc did not write. */
  readonly backup?: Buffer | undefined;
  /** What is known to be promptc's own in the file now. */
  readonly replaces?: LockedFile | undefined;
  /** For a foreign file: why it needs `--force`. */
  readonly refusal?: Omit<Problem, 'code'>;
}

/** The hashes that make a file promptc's own. */
export interface Claims {
  readonly locked: readonly LockedFile[];
  readonly recorded: readonly LockedFile[];
  readonly imported: readonly LockedFile[];
  /** Whether the last build emitted this very text for a fragment. */
  readonly wasBuilt: (text: string) => boolean;
}

function claimOn(text: string, isBlock: boolean, ...claims: (readonly LockedFile[])[]): LockedFile | undefined {
  const hash = contentHash(text);
  return claims.flat().find((claim) => claim.hash === hash && Boolean(claim.managed) === isBlock);
}

function blockText(file: Buffer, { inner }: Block): string {
  return file.subarray(inner.start, inner.end).toString();
}

function markerProblem(path: string, file: Buffer, { fault, offset }: MarkerFault): Problem {
  const source = { path, text: normalizeLineEnds(file.toString()) };
  const at = lineAt(source, normalizeLineEnds(file.subarray(0, offset).toString()).length);
  return {
    code: 'target-invalid',
    at,
    message: fault,
    help: 'keep one start marker and one end marker, each on a line of its own',
  };
}

/** Decides by `own`, the part of the file that would be replaced. */
function replacement(output: Output, file: Buffer, own: string, bytes: Buffer, claims: Claims): Outcome {
  const known = [...claims.locked, ...claims.recorded];
  const replaces = claimOn(own, output.managed !== undefined, known);
  if (!own.trim() || replaces) return { state: 'outdated', bytes, replaces };
  // Both sides of a merge built this file, and git may have joined their lines without a conflict.
  const isMerged = new Set(claims.locked.map(({ hash }) => hash)).size > 1;
  if (isMerged || hasConflictMarkers(own) || claimOn(file.toString(), false, claims.imported))
    return { state: 'outdated', bytes, backup: file };
  return {
    state: 'foreign',
    bytes,
    backup: file,
    refusal: describeForeignText(output, file.toString(), own, known.length ? claims.wasBuilt : undefined),
  };
}

function planWholeFile(output: Output, file: Buffer | undefined, claims: Claims): Outcome {
  const bytes = Buffer.from(output.content);
  if (!file) return { state: 'missing', bytes };
  if (file.equals(bytes) || file.toString().replaceAll('\r\n', '\n') === output.content) return { state: 'current' };
  // A file that holds nothing but a block of ours is ours as a whole.
  const block = findBlock(file.toString('latin1'));
  const isOnlyBlock = block && 'outer' in block && block.outer.end - block.outer.start === file.length;
  const replaces = isOnlyBlock && claimOn(blockText(file, block), true, claims.locked, claims.recorded);
  if (replaces) return { state: 'outdated', bytes, replaces };
  return replacement(output, file, file.toString(), bytes, claims);
}

/** A file that already holds the prompt, with no markers, gives way to the block: appending would double the prompt. */
function takeOver(output: Output, file: Buffer, claims: Claims): Pick<Rewrite, 'replaces' | 'backup'> | undefined {
  const text = file.toString();
  const replaces = claimOn(text, false, claims.locked, claims.recorded);
  if (replaces || contentHash(text) === contentHash(output.content)) return { replaces };
  return claimOn(text, false, claims.imported) && !findBlock(file.toString('latin1')) ? { backup: file } : undefined;
}

function planBlock(output: Output, maxBytes: number | undefined, file: Buffer | undefined, claims: Claims): Outcome {
  if (file?.includes(0)) {
    const message = `${output.path} is not UTF-8 text, so it cannot hold a managed block`;
    return {
      state: 'blocked',
      problem: { code: 'encoding-invalid', at: output.path, message, help: 'save it as UTF-8' },
    };
  }
  const takenOver = file && takeOver(output, file, claims);
  const around = takenOver ? '' : (file?.toString('latin1') ?? '');
  const block = findBlock(around);
  if (file && block && 'fault' in block) return { state: 'blocked', problem: markerProblem(output.path, file, block) };
  const found = block && 'inner' in block ? block : undefined;
  const bytes = Buffer.from(withBlock(around, found, Buffer.from(output.content).toString('latin1')), 'latin1');
  // Git's CRLF must not make a file too large that is fine with LF.
  const size = bytes.toString('latin1').replaceAll('\r\n', '\n').length;
  if (maxBytes !== undefined && size > maxBytes)
    return { state: 'blocked', problem: tooManyBytes(output.path, size, maxBytes, output.at) };
  if (!file || !found) return { state: file ? 'outdated' : 'missing', bytes, ...takenOver };
  const own = blockText(file, found);
  return contentHash(own) === contentHash(output.content)
    ? { state: 'current' }
    : replacement(output, file, own, bytes, claims);
}

export function planOutput(output: Output, file: Buffer | undefined, claims: Claims): Outcome {
  return output.managed
    ? planBlock(output, output.managed.maxBytes, file, claims)
    : planWholeFile(output, file, claims);
}

/** For a file that an earlier build wrote and no agent asks for now. Nothing, if it is no longer promptc's. */
export function planLeftOver(file: Buffer, { locked, recorded }: Claims): Rewrite | undefined {
  const raw = file.toString('latin1');
  const found = findBlock(raw);
  const block = found && 'inner' in found ? found : undefined;
  const whole = claimOn(file.toString(), false, recorded, locked);
  const replaces = whole ?? (block && claimOn(blockText(file, block), true, recorded, locked));
  if (!replaces) return undefined;
  const rest = block && !whole ? withoutBlock(raw, block) : '';
  const bytes = rest ? Buffer.from(rest, 'latin1') : undefined;
  // Anyone can put a hash in the lock, so on its word alone a copy is kept.
  return recorded.includes(replaces)
    ? { state: 'left-over', bytes, replaces }
    : { state: 'left-over', bytes, backup: file };
}
