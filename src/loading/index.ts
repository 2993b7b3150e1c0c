// Each runtime's rules for finding and loading a repository's files. Nothing here reads the user's home folder.
import { within } from './paths.js';
import type { Repository } from './repository.js';
import type { Runtime } from './runtime.js';
import { claudeCode } from './runtimes/claude-code.js';
import { codex } from './runtimes/codex.js';
import { copilot } from './runtimes/copilot.js';
import { cursor } from './runtimes/cursor.js';
import { geminiCli } from './runtimes/gemini-cli.js';
import { kimiCli } from './runtimes/kimi-cli.js';
import { kimiCode } from './runtimes/kimi-code.js';
import { opencode } from './runtimes/opencode.js';
import { Session, type Touch } from './session.js';

export const RUNTIMES: readonly Runtime[] = [
  claudeCode,
  codex,
  geminiCli,
  cursor,
  copilot,
  opencode,
  kimiCli,
  kimiCode,
];

/** The runtimes of which these folders show signs. */
export function runtimesSeenIn(repository: Repository, folders: readonly string[]): Runtime[] {
  return RUNTIMES.filter(({ signs }) =>
    folders.some((folder) => signs.some((sign) => repository.find(within(folder, sign)))),
  );
}

/** What a runtime reads if it starts in a folder and then works on some files. */
export function sessionOf(
  runtime: Runtime,
  repository: Repository,
  start = '',
  touches: readonly Touch[] = [],
): Session {
  const session = new Session(repository, start, touches);
  runtime.load(session);
  runtime.list(session);
  return session;
}
