import * as v from 'valibot';
import { isRecord } from '../../base/collections.js';
import { conflictSides, hasConflictMarkers } from '../conflicts.js';
import { placeKey } from '../managed-block.js';
import { EMPTY_LOCK, LOCK_VERSIONS, type Lock, type LockedAgent } from './lock.js';
import { END_OF_LIST } from './paths-lock.js';

export interface StoredLock {
  readonly state: 'absent' | 'valid' | 'conflicted' | 'damaged' | 'newer';
  /** In a merge conflict, our side. */
  readonly lock: Lock;
  /** Every side that could be read. */
  readonly sides: readonly Lock[];
}

// Entries are compared as JSON, so the keys here must be in the order in which lock.ts writes them.
const count = v.custom<number>(Number.isSafeInteger);
const block = v.union([v.literal(true), v.string()]);
export const lockedFileEntries = { path: v.string(), hash: v.string(), managed: v.optional(block) };
const files = v.array(v.object(lockedFileEntries));
const text = {
  file: v.string(),
  section: v.string(),
  hash: v.string(),
  tokens: count,
  branchesHash: v.optional(v.string()),
};
const logic = { logic: v.optional(v.string()), logicHash: v.optional(v.string()) };
const attachments = v.array(v.object({ ...text, schemaHash: v.optional(v.string()), ...logic }));
const agentSchema = v.object({
  tokens: count,
  separator: v.string(),
  outputs: files,
  fragments: v.array(v.object({ ...text, position: v.nullable(count), length: count, ...logic })),
  tools: attachments,
  reminders: attachments,
  templates: v.optional(attachments),
  messages: v.optional(attachments),
  inputs: v.optional(v.array(v.object({ section: v.string(), ...logic }))),
});
const map = v.custom<object>(isRecord);
const lockSchema = v.object({
  version: v.picklist(Object.values(LOCK_VERSIONS)),
  agents: map,
  imported: v.optional(files, []),
});

function listed(entries: unknown): [string, unknown][] {
  return Object.entries(v.parse(map, entries)).filter(([key]) => key !== END_OF_LIST);
}

function parsePaths(agent: unknown): string[] {
  return listed(agent).map(([path, managed]) => placeKey(path, { managed: v.parse(block, managed) }));
}

function parseLock(json: string): Lock | 'damaged' | 'newer' {
  try {
    const data: { readonly version?: unknown } = JSON.parse(json);
    if (typeof data.version === 'number' && data.version > LOCK_VERSIONS.paths) return 'newer';
    const { version, agents, imported } = v.parse(lockSchema, data, { abortEarly: true });
    if (version === LOCK_VERSIONS.paths)
      return { ...EMPTY_LOCK, paths: new Map(listed(agents).map(([name, own]) => [name, parsePaths(own)])), imported };
    const parseAgent = (agent: unknown): LockedAgent => v.parse(agentSchema, agent, { abortEarly: true });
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
