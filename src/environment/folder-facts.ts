import { dirname, join } from 'node:path';
import { normalizeLineEnds } from '../base/decode.js';
import { ignoreProblems, unlessRefused } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import { relativePath } from '../base/files/paths.js';
import { compareNaturally } from '../base/order.js';
import { formatNumber } from '../base/wording.js';
import { unlessSystemError } from '../io/io-errors.js';
import { openFolder, readProjectText } from '../io/project-files.js';

const INSTRUCTION_FILES = ['AGENTS.md', 'AGENT.md', 'CLAUDE.md'];
const HOOK_FILES = ['.claude/settings.json', '.claude/settings.local.json', '.cursor/hooks.json'];
const MOST_LISTED_ENTRIES = 200;

/** What a folder's files say about it. */
interface FolderFacts {
  readonly instructions: string;
  readonly listing: string;
  readonly hasHooks: boolean;
}

function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  return unlessRefused(() => unlessSystemError(read));
}

function foldersUpTo(root: string, folder: string): string[] {
  return folder === root ? [folder] : [folder, ...foldersUpTo(root, dirname(folder))];
}

/** The texts of those of `names` that are in `folder` and are not blank. */
function textsIn(files: FileSystem, folder: string, names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const path = relativePath(files.host.folder, join(folder, name));
    const text = unlessUnreadable(() => readProjectText(files, path, ignoreProblems));
    return text?.trim() ? [normalizeLineEnds(text).trimEnd()] : [];
  });
}

function declaresHooks(settings: string): boolean {
  try {
    const hooks: unknown = JSON.parse(settings)?.hooks;
    return Object.values(hooks ?? {}).some((handlers) => Array.isArray(handlers) && handlers.length > 0);
  } catch {
    return false;
  }
}

function listingOf(files: FileSystem): string {
  const names = [...(unlessUnreadable(() => files.list(files.host.folder)) ?? [])]
    .filter(([name]) => name !== '.git')
    .map(([name, { kind }]) => (kind === 'folder' ? `${name}/` : name))
    .sort(compareNaturally);
  const unlisted = names.splice(MOST_LISTED_ENTRIES).length;
  return [...names, ...(unlisted ? [`[${formatNumber(unlisted)} more]`] : [])].join('\n');
}

/** Whatever cannot be read counts as absent. */
export function readFolderFacts(folder: string): FolderFacts {
  const files = unlessUnreadable(() => openFolder(folder));
  if (!files) return { instructions: '', listing: '', hasHooks: false };
  const folders = foldersUpTo(files.host.root, files.host.folder);
  return {
    // One file a folder, since CLAUDE.md is often a copy of AGENTS.md or a link to it.
    instructions: folders.flatMap((each) => textsIn(files, each, INSTRUCTION_FILES).slice(0, 1)).join('\n\n'),
    listing: listingOf(files),
    hasHooks: folders.some((each) => textsIn(files, each, HOOK_FILES).some(declaresHooks)),
  };
}
