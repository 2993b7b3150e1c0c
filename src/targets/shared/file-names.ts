// Runtimes load these files by name, whichever target wrote them.
import { posix } from 'node:path';
import { RUNTIMES } from '../../loading/index.js';
import { SKILL_FILE } from '../../loading/shelves.js';

export { SKILL_FILE };

/** Without `.md` and in lower case, since macOS and Windows would load them in any case. */
export const STEMS_LOADED_ANYWHERE: readonly string[] = [
  ...RUNTIMES.flatMap(({ instructionFiles }) => instructionFiles),
  SKILL_FILE,
].map((path) => posix.basename(path, '.md').toLowerCase());

/** The runtime that a file of this name is meant for. Any other name is treated like AGENTS.md. */
export function readerOf(path: string): 'claude' | 'gemini' | 'copilot' | 'any' {
  const name = posix.basename(path);
  if (/^CLAUDE(?:\.local)?\.md$/i.test(name)) return 'claude';
  if (/^GEMINI\.md$/i.test(name)) return 'gemini';
  return /^copilot-instructions\.md$/i.test(name) ? 'copilot' : 'any';
}

/** Whether the file's runtime replaces `@path` with that file's text. */
export function runsImports(path: string): boolean {
  return ['claude', 'gemini'].includes(readerOf(path));
}

/** Whether the target itself reports each `@path` that fails in this file. */
export function hasImportsChecked(path: string): boolean {
  return readerOf(path) === 'gemini';
}
