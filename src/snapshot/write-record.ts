import * as v from 'valibot';
import type { LockedFile } from './lock.js';
import { lockedFileEntries } from './read-lock.js';

export interface OwnedFile extends LockedFile {
  readonly agent: string;
}

/** What builds in this folder wrote. The lock is not enough: git can change it, and a killed build never writes it. */
export interface WriteRecord {
  readonly files: readonly OwnedFile[];
  /** The last build's texts that system_prompt.md does not hold, such as tools', for the next diff. */
  readonly texts: readonly string[];
}

const recordSchema = v.object({
  files: v.array(v.object({ ...lockedFileEntries, agent: v.string() })),
  texts: v.array(v.string()),
});

export function readWriteRecord(json: string | undefined): WriteRecord {
  try {
    return v.parse(recordSchema, JSON.parse(json ?? ''));
  } catch {
    return { files: [], texts: [] };
  }
}
