import { chainTo, parentOf } from '../../loading/paths.js';
import type { Loaded } from '../../loading/session.js';
import { type Survey, totalOf } from '../../loading/survey.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { describeFile, type FileChange, type FolderChange } from './describe.js';

/** A file that loads twice has two keys. */
function byKey(loaded: readonly Loaded[]): Map<string, Loaded> {
  const entries = new Map<string, Loaded>();
  for (const entry of loaded) {
    let key = `${entry.file.path}\0${entry.importer?.file.path ?? ''}`;
    while (entries.has(key)) key += '\0';
    entries.set(key, entry);
  }
  return entries;
}

function changeOf(old: Loaded | undefined, now: Loaded, count: CountTokens): FileChange | [] {
  if (!old) return { ...describeFile(now, count), status: 'added', previousTokens: 0 };
  // An import that has only moved to another line is the same import.
  const isMoved = old.when !== now.when || (!now.importer && old.reason !== now.reason);
  const isSameText = old.text === now.text && (now.when !== 'listed' || old.file.text === now.file.text);
  if (!isMoved && isSameText && old.cut?.bytes === now.cut?.bytes) return [];
  const previous = { previousTokens: count(old.text), ...(isMoved && { previousReason: old.reason }) };
  return { ...describeFile(now, count), status: 'changed', ...previous };
}

/** A folder is listed if its start changed, and by another amount than that of the folder above it. */
function folderChanges(before: Survey, after: Survey, count: CountTokens): FolderChange[] {
  const deltas = new Map<string, number>();
  return [...after.starts].flatMap(([path, loaded]) => {
    const [previousTokens, tokens] = [totalOf(before.starts.get(path) ?? [], count), totalOf(loaded, count)];
    const above = chainTo(parentOf(path)).findLast((folder) => deltas.has(folder));
    const inherited = above === undefined ? 0 : deltas.get(above);
    deltas.set(path, tokens - previousTokens);
    return [0, inherited].includes(tokens - previousTokens) ? [] : { path: path || '.', tokens, previousTokens };
  });
}

/** Both surveys are of the same folders. */
export function changesBetween(
  before: Survey,
  after: Survey,
  count: CountTokens,
): { readonly changes: FileChange[]; readonly folders: FolderChange[] } {
  const [old, now] = [byKey(before.loaded), byKey(after.loaded)];
  const removed = [...old].flatMap(([key, entry]): FileChange | [] => {
    if (now.has(key)) return [];
    const { cut: _cut, ...file } = describeFile(entry, count);
    const why = after.skipped.get(file.path);
    const reasons = why && { reason: why, previousReason: file.reason };
    return { ...file, ...reasons, status: 'removed', tokens: 0, previousTokens: file.tokens };
  });
  const others = [...now].flatMap(([key, entry]) => changeOf(old.get(key), entry, count));
  const changes = [...others, ...removed].sort((a, b) => Number(a.when === 'listed') - Number(b.when === 'listed'));
  return { changes, folders: folderChanges(before, after, count) };
}
