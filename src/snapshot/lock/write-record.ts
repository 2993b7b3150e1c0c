import * as v from 'valibot';
import type { Frozen } from '../../base/collections.js';
import type { Output } from '../../compiler/model.js';
import { hashOfText, textOfOutput } from '../output-text.js';
import type { Lock } from './lock.js';
import { lockedFile } from './lock.js';
import { readLock } from './read-lock.js';

const ownedFile = v.object({
  ...lockedFile.entries,
  agent: v.string(),
  /** For a mirror's copy: the path of its source. */
  from: v.optional(v.string()),
  /** For an edited file that `pull` took: the hash of what the sources gave until then. */
  pulledOver: v.optional(v.string()),
});

export const writtenTextSchema = v.object({
  /** A `placeKey`. */
  path: v.string(),
  text: v.string(),
  /** The commit that was checked out then. */
  commit: v.optional(v.string()),
});

const recordSchema = v.object({
  files: v.array(ownedFile),
  /** The last build's texts that system_prompt.md does not hold, such as tools', for the next diff. */
  texts: v.array(v.string()),
  /** The edited outputs that `pull` has taken since then. A later edit of one is compared with this text. */
  pulled: v.optional(v.array(writtenTextSchema)),
  /** By the hash of each of its texts, the vars in that text. */
  vars: v.optional(v.record(v.string(), v.record(v.string(), v.string()))),
  /** Under `lock: paths` or with mirrors, the text that a full lock of every agent would have, for the next diff. */
  lock: v.optional(v.string()),
  /** Under `lock: paths`, a hash of the rules under which git was last known to ignore no output. */
  notIgnoredUnder: v.optional(v.string()),
});

export type OwnedFile = Frozen<v.InferOutput<typeof ownedFile>>;
export type WrittenText = Frozen<v.InferOutput<typeof writtenTextSchema>>;
/** What builds in this folder wrote. The lock is not enough: git can change it, and a killed build never writes it. */
export type WriteRecord = Frozen<v.InferOutput<typeof recordSchema>>;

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
