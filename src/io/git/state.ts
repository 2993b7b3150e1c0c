import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './git.js';

/** What git keeps in its folder until an operation is finished or aborted. */
const MARKERS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;

/** An older lock on the index was left by a crash, or belongs to a commit whose message is being written. */
const MAX_CHECKOUT_MS = 5000;

/** Tells what git is in the middle of in a work tree. */
export class GitState {
  readonly #gitFolder: string;

  constructor(root: string) {
    const dotGit = join(root, '.git');
    // In a linked work tree or a submodule, `.git` is a file that names the real folder.
    const isFile = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
    this.#gitFolder = (isFile && git(root, ['rev-parse', '--absolute-git-dir']).stdout.toString().trim()) || dotGit;
  }

  /** The unfinished operation, such as "rebase". */
  get operation(): string | undefined {
    return MARKERS.find(([name]) => existsSync(join(this.#gitFolder, name)))?.[1];
  }

  /** Git holds the index while it rewrites the files of the work tree. */
  get isCheckingOut(): boolean {
    const lock = statSync(join(this.#gitFolder, 'index.lock'), { throwIfNoEntry: false });
    return lock !== undefined && Math.abs(Date.now() - lock.mtimeMs) < MAX_CHECKOUT_MS;
  }
}
