import { normalizeLineEnds } from '../base/decode.js';
import { lineAt, linesOf } from '../base/source-file.js';
import { formatNumber, plural } from '../base/wording.js';
import { describeFolder } from './paths.js';
import type { Loaded, Session } from './session.js';

export interface ByteLimit {
  readonly runtime: string;
  readonly bytes: number;
  readonly help: string;
}

/** The entry with at most `room` of these bytes. Nothing is left of it if there is no room. */
export function cutTo(
  entry: Loaded,
  bytes: Uint8Array,
  room: number,
  limit: ByteLimit,
  session: Session,
): Loaded | undefined {
  if (bytes.length <= room) return entry;
  const { file, text: full } = entry;
  const text = normalizeLineEnds(new TextDecoder().decode(bytes.subarray(0, Math.max(0, room)), { stream: true }));
  const lines = linesOf(full.slice(text.length)).length;
  const reason = `${limit.runtime} reads ${formatNumber(limit.bytes)} bytes of instructions in all`;
  const loss = text ? `the last ${plural(lines, 'line')} of this file` : 'all of this file';
  const where = session.start === entry.folder ? '' : ` when it starts in ${describeFolder(session.start)}`;
  const at = lineAt(file.source, Math.min(file.text.indexOf(full) + text.length, file.text.length));
  session.faults.push({ kind: 'cut', at, message: `${reason}, so it drops ${loss}${where}`, help: limit.help });
  if (text) return { ...entry, text, cut: { bytes: bytes.length - room, lines, reason } };
  session.skip(file.path, `${reason}, and other files use them up`);
  return undefined;
}
