import { type } from 'node:os';
import { resolve } from 'node:path';
import { OPTIONAL, parseOptions } from '../base/options.js';
import { git } from '../io/git/git.js';
import { readFolderFacts } from './folder-facts.js';

export interface EnvironmentOptions {
  /** The folder to describe. By default it is the process's working folder. */
  readonly workDir?: string | undefined;
}

/** The options of `render` for a real folder. Later releases may add values and flags. */
export interface Environment {
  readonly values: {
    readonly CWD: string;
    readonly OS: string;
    /** The local day, as in 2026-01-31. */
    readonly DATE: string;
    /** Empty outside a repository. */
    readonly GIT_STATUS: string;
    /** AGENTS.md, AGENT.md or CLAUDE.md from each folder up to the repository's root, nearest first. */
    readonly USER_INSTRUCTIONS: string;
    readonly KIMI_SHELL: string;
    readonly KIMI_WORK_DIR_LS: string;
  };
  readonly flags: {
    readonly has_git: boolean;
    readonly has_agent_md: boolean;
    readonly has_hooks: boolean;
  };
}

const OS_NAMES: Readonly<Record<string, string>> = { Darwin: 'macOS', Windows_NT: 'Windows' };

/** Without the time, which would spoil the provider's prompt cache on every request. */
function localDay(now: Date): string {
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0')).join('-');
}

function gitStatus(folder: string): string | undefined {
  const format = ['--porcelain', '--branch', '--untracked-files=normal'];
  const { status, stdout } = git(folder, ['-c', 'core.quotePath=false', 'status', ...format]);
  return status === 0 ? stdout.toString().trimEnd() : undefined;
}

/** Reads the built-in placeholders' values and the usual flags. A missing git, file or folder is no error. */
export async function readEnvironment(options: EnvironmentOptions = {}): Promise<Environment> {
  const { workDir = '.' } = parseOptions(options, { workDir: OPTIONAL.path });
  const folder = resolve(workDir);
  const status = gitStatus(folder);
  const { instructions, listing, hasHooks } = readFolderFacts(folder);
  return {
    values: {
      CWD: folder,
      OS: OS_NAMES[type()] ?? type(),
      DATE: localDay(new Date()),
      GIT_STATUS: status ?? '',
      USER_INSTRUCTIONS: instructions,
      KIMI_SHELL: process.env.SHELL || process.env.ComSpec || '/bin/sh',
      KIMI_WORK_DIR_LS: listing,
    },
    flags: { has_git: status !== undefined, has_agent_md: instructions !== '', has_hooks: hasHooks },
  };
}
