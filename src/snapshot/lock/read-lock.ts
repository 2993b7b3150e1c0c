import * as v from 'valibot';
import { isRecord } from '../../base/collections.js';
import { conflictSides, hasConflictMarkers } from '../conflicts.js';
import { placeKey } from '../managed-block.js';
import { blockName, EMPTY_LOCK, LOCK_VERSIONS, type Lock, type LockedAgent, lockedAgent, lockedFile } from './lock.js';
import { END_OF_LIST } from './paths-lock.js';

export interface StoredLock {
  readonly state: 'absent' | 'valid' | 'conflicted' | 'damaged' | 'newer';
  /** In a merge conflict, our side. */
  readonly lock: Lock;
  /** Every side that could be read. */
  readonly sides: readonly Lock[];
}

const map = v.custom<object>(isRecord);
const lockSchema = v.object({
  version: v.picklist(Object.values(LOCK_VERSIONS)),
  agents: map,
  imported: v.optional(v.array(lockedFile), []),
});

function listed(entries: unknown): [string, unknown][] {
  return Object.entries(v.parse(map, entries)).filter(([key]) => key !== END_OF_LIST);
}

function parsePaths(agent: unknown): string[] {
  return listed(agent).map(([path, managed]) => placeKey(path, { managed: v.parse(blockName, managed) }));
}

function parseLock(json: string): Lock | 'damaged' | 'newer' {
  try {
    const data: { readonly version?: unknown } = JSON.parse(json);
    if (typeof data.version === 'number' && data.version > LOCK_VERSIONS.paths) return 'newer';
    const { version, agents, imported } = v.parse(lockSchema, data, { abortEarly: true });
    if (version === LOCK_VERSIONS.paths)
      return { ...EMPTY_LOCK, paths: new Map(listed(agents).map(([name, own]) => [name, parsePaths(own)])), imported };
    const parseAgent = (agent: unknown): LockedAgent => v.parse(lockedAgent, agent, { abortEarly: true });
    return { agents: new Map(Object.entries(agents).map(([name, agent]) => [name, parseAgent(agent)])), imported };
  } catch {
    return 'damaged';
  }
}

export function readLock(content: string | undefined): StoredLock {
  if (content === undefined) return { state: 'absent', lock: EMPTY_LOCK, sides: [] };
  const json = content.replace(/^\ufeff/, '');
  const isConflicted = json.includes('<<<<<<<') && hasConflictMarkers(json);
  const parsed = (isConflicted ? conflictSides(json) : [json]).map(parseLock);
  const sides = parsed.filter((side) => typeof side === 'object');
  if (parsed.includes('newer')) return { state: 'newer', lock: EMPTY_LOCK, sides: [] };
  if (!sides[0]) return { state: 'damaged', lock: EMPTY_LOCK, sides };
  return { state: isConflicted ? 'conflicted' : 'valid', lock: sides[0], sides };
}
