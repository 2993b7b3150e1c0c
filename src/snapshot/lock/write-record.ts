import * as v from 'valibot';
import type { Output } from '../../compiler/index.js';
import { hashOfText, textOfOutput } from '../output-text.js';
import type { VarValues } from './kept-texts.js';
import type { Lock, LockedFile } from './lock.js';
import { lockedFileEntries, readLock } from './read-lock.js';

export interface OwnedFile extends LockedFile {
  readonly agent: string;
  /** For a mirror's copy: the path of its source. */
  readonly from?: string | undefined;
  /** For an edited file that `pull` took: the hash of what the sources gave until then. */
  readonly pulledOver?: string | undefined;
}

export interface WrittenText {
  /** A `placeKey`. */
  readonly path: string;
  readonly text: string;
  /** The commit that was checked out then. */
  readonly commit?: string | undefined;
}

export const writtenTextSchema: v.GenericSchema<WrittenText> = v.object({
  path: v.string(),
  text: v.string(),
  commit: v.optional(v.string()),
});

/** What builds in this folder wrote. The lock is not enough: git can change it, and a killed build never writes it. */
export interface WriteRecord {
  readonly files: readonly OwnedFile[];
  /** The last build's texts that system_prompt.md does not hold, such as tools', for the next diff. */
  readonly texts: readonly string[];
  /** By the hash of each of its texts, the vars in that text. */
  readonly vars?: Readonly<Record<string, VarValues>> | undefined;
  /** Under `lock: paths` or with mirrors, the text that a full lock of every agent would have, for the next diff. */
  readonly lock?: string | undefined;
  /** Under `lock: paths`, a hash of the rules under which git was last known to ignore no output. */
  readonly notIgnoredUnder?: string | undefined;
  /** The edited outputs that `pull` has taken since then. A later edit of one is compared with this text. */
  readonly pulled?: readonly WrittenText[] | undefined;
}

const recordSchema = v.object({
  files: v.array(
    v.object({
      ...lockedFileEntries,
      agent: v.string(),
      from: v.optional(v.string()),
      pulledOver: v.optional(v.string()),
    }),
  ),
  texts: v.array(v.string()),
  pulled: v.optional(v.array(writtenTextSchema)),
  vars: v.optional(v.record(v.string(), v.record(v.string(), v.string()))),
  lock: v.optional(v.string()),
  notIgnoredUnder: v.optional(v.string()),
});

export function readWriteRecord(json: string | undefined): WriteRecord {
  try {
    return v.parse(recordSchema, JSON.parse(json ?? ''));
  } catch {
    return { files: [], texts: [] };
  }
}

/** Whether an output's sources are again as they were before a pull, so that only the file holds its edits. */
export function isPullUndone(entries: readonly OwnedFile[], output: Output): boolean {
  return entries.some(({ pulledOver }) => pulledOver && pulledOver === hashOfText(textOfOutput(output), output));
}

export function recordedLock(record: WriteRecord): Lock {
  return readLock(record.lock).lock;
}
