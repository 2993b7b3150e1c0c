import type { Output } from '../../compiler/index.js';
import { hunksOf } from '../../snapshot/hunks.js';
import { contentHash } from '../../snapshot/lock/lock.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import { filesInLock } from '../../snapshot/plan/ownership.js';
import type { RunContext } from './run-context.js';

function distance(a: string, b: string): number {
  const changed = hunksOf(a, b).flatMap(({ words }) => words.filter(({ kind }) => kind !== 'same'));
  return changed.reduce((sum, { text }) => sum + text.length, 0);
}

/**
 * What a build last wrote to an output, before any edit: the base for merging that edit with newer sources. It comes
 * from today's sources, the local copy or the sources in git. For a managed block it is the block's own text.
 */
export function lastBuiltText(context: RunContext, output: Output): string | undefined {
  const { workspace, files, history, committed } = context;
  const bytes = workspace.readOwnBytes(files, output.path);
  const file = bytes && builtPartOf(bytes, output);
  const saved = context.savedTexts.get(output.path);
  const local = [output.content, saved].filter((text) => text !== undefined);
  const locked = filesInLock(history.stored).filter(({ path }) => path === output.path);
  const isLocked = (text: string): boolean => locked.some(({ hash }) => hash === contentHash(text));
  const known = local.find((text) => text === file) ?? local.find(isLocked);
  if (known !== undefined) return known;

  const { kind, past } = committed.provenanceOf(output.realPath);
  if (kind !== 'unknown' && file !== undefined) return file;
  const candidates = [saved, past?.output.content].filter((text) => text !== undefined);
  if (locked.some(({ hash }) => hash)) return candidates.find(isLocked);
  // The last local build may be newer than the last commit, or git may have replaced it since.
  return candidates.sort((a, b) => distance(a, file ?? '') - distance(b, file ?? ''))[0];
}
