import * as v from 'valibot';
import type { Output } from '../../compiler/index.js';
import { hunksOf } from '../../snapshot/hunks.js';
import { contentHash } from '../../snapshot/lock.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import { filesInLock } from '../../snapshot/ownership.js';
import type { RunContext } from './run-context.js';

/** Scripts and references are kept for merging. Larger side files would slow every build, so only git has them. */
const MAX_SAVED_COPY_BYTES = 64 * 1024;

const textsSchema = v.record(v.string(), v.string());

/** The last build's outputs, by path. */
export function readSavedTexts({ workspace }: RunContext): Map<string, string> {
  try {
    const json = workspace.state.read(workspace.stateName('outputs.json'));
    return new Map(Object.entries(v.parse(textsSchema, JSON.parse(json ?? ''))));
  } catch {
    return new Map();
  }
}

/** Keeps a copy of the outputs, since an edit to one destroys the text that it must be compared with. */
export function saveBuiltTexts(context: RunContext): void {
  const { workspace, snapshots, isWholeProject } = context;
  const texts = isWholeProject ? new Map<string, string>() : readSavedTexts(context);
  for (const { built } of snapshots)
    for (const { path, content, copy } of built.outputs)
      if (!copy || copy.bytes.length <= MAX_SAVED_COPY_BYTES) texts.set(path, content);
  workspace.state.tryWrite(workspace.stateName('outputs.json'), JSON.stringify(Object.fromEntries(texts)));
}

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
