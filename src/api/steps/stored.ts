import type { Query } from '../../base/memo.js';
import { type Lock, lockText } from '../../snapshot/lock/lock.js';
import { readLock, type StoredLock } from '../../snapshot/lock/read-lock.js';
import { readWriteRecord, type WriteRecord } from '../../snapshot/lock/write-record.js';
import { type OpenedProject, readWritten, stateName } from '../context/project.js';

/** Parses a lock's text, or reuses the lock that was just written. */
const LOCK: Query<string, StoredLock, Lock | undefined> = {
  compute: (text, { context: lock }) => (lock ? { state: 'valid', lock, sides: [lock] } : readLock(text)),
};

const RECORD: Query<string, WriteRecord> = { compute: (text) => readWriteRecord(text) };

export function storedLockOf(project: OpenedProject): StoredLock {
  const text = readWritten(project, project.lockName)?.toString();
  return text === undefined ? readLock(text) : project.cache.memo.start(undefined).ask(LOCK, text);
}

export function recordTextOf({ observations, place }: OpenedProject): string | undefined {
  return observations.ask('state', stateName(place, 'written.json'));
}

export function writeRecordOf(project: OpenedProject): WriteRecord {
  return project.cache.memo.start(undefined).ask(RECORD, recordTextOf(project) ?? '');
}

export function saveWriteRecord(project: OpenedProject, record: WriteRecord): void {
  const name = stateName(project.place, 'written.json');
  const text = JSON.stringify(record);
  if (text !== recordTextOf(project)) project.state.tryWrite(name, text);
  project.observations.note('state', name, text);
}

/** Saves a watcher's next run from parsing the lock that this one writes. */
export function textOfLock({ cache }: OpenedProject, lock: Lock): string {
  const { ask } = cache.memo.start(lock);
  const text = lockText(lock, ask);
  ask(LOCK, text);
  return text;
}
