import type { Range, Span } from '../base/source-file.js';
import type { PathTest } from './globs.js';
import { below, chainTo, isUnder, parentOf } from './paths.js';
import type { RepoFile } from './repo-file.js';
import { LINK_FAULTS, type Repository } from './repository.js';

/** At the start, on work on a file, or as an entry in a list from which the model may choose. */
export type When = 'start' | 'touch' | 'listed';

export type Kind = 'instructions' | 'rule' | 'skill' | 'command' | 'agent';

/** The globs that limit a rule. */
export interface Scope {
  readonly key: string;
  readonly globs: readonly string[];
  readonly at: Span;
  /** For a path from the repository's top. */
  readonly matches: PathTest;
}

/** When and why a file loads. */
export interface Occasion {
  readonly when: When;
  readonly reason: string;
  /** The folder for which the runtime found it. */
  readonly folder: string;
  readonly scope?: Scope | undefined;
  /** What is in doubt, where neither the client nor its documents settle the rule. */
  readonly unsure?: string | undefined;
}

export interface Loaded extends Occasion {
  readonly file: RepoFile;
  readonly kind: Kind;
  /** What the model gets of it. */
  readonly text: string;
  /** What a limit takes from its end. */
  readonly cut?: { readonly bytes: number; readonly lines: number; readonly reason: string } | undefined;
  /** The import that brings it in. Its text goes there, or else after the importer's. */
  readonly importer?: (Range & { readonly file: RepoFile; readonly isInPlace: boolean }) | undefined;
}

/** A mistake that keeps a file from loading as its author plainly meant. */
export interface Fault {
  readonly kind: 'unloaded' | 'cut' | 'scope' | 'import' | 'cycle';
  readonly message: string;
  readonly help: string;
  /** A span, or the path of a file that is at fault as a whole. */
  readonly at: Span | string;
}

/** A file that a runtime works on, or a folder that stands for any file in it. */
export interface Touch {
  readonly path: string;
  readonly isFolder: boolean;
}

/** One run of a runtime: it starts in a folder, and then works on some files. The runtime's rules fill it in. */
export class Session {
  readonly repository: Repository;
  readonly start: string;
  /** Every folder from the top down to `start`. */
  readonly chain: readonly string[];
  readonly touches: readonly Touch[];
  /** In the order in which the model gets them. */
  readonly loaded: Loaded[] = [];
  /** Why each file that the runtime came upon does not load. */
  readonly skipped: Map<string, string> = new Map();
  /** Why each file that is meant for another occasion does not load now. */
  readonly deferred: Map<string, string> = new Map();
  readonly faults: Fault[] = [];
  readonly #realPaths = new Set<string>();
  readonly #matchesAll: boolean;

  /** With `matchesAll`, every glob counts as matched, which shows all that could ever load. */
  constructor(repository: Repository, start: string, touches: readonly Touch[] = [], matchesAll = false) {
    this.repository = repository;
    this.start = start;
    this.chain = chainTo(start);
    this.touches = touches.filter(({ path }) => isUnder(start, path));
    this.#matchesAll = matchesAll;
  }

  /** The folders below `start` on the way down to a touched file. */
  foldersTo({ path, isFolder }: Touch): string[] {
    return chainTo(isFolder ? path : parentOf(path)).slice(this.chain.length);
  }

  /** Whether a file with this real path has loaded. */
  has({ realPath }: RepoFile): boolean {
    return this.#realPaths.has(realPath);
  }

  /** Nothing if there is no such file. A link that leads to nothing is noted. */
  open(path: string): RepoFile | undefined {
    const found = this.repository.find(path);
    const reason = found && LINK_FAULTS[found];
    if (reason) this.skip(path, reason);
    return this.repository.file(path);
  }

  add(entry: Loaded): void {
    if (entry.when !== 'listed') this.#realPaths.add(entry.file.realPath);
    if (entry.text.trim()) this.loaded.push(entry);
    else this.skip(entry.file.path, 'it has no text');
  }

  skip(path: string, reason: string): void {
    if (!this.skipped.has(path)) this.skipped.set(path, reason);
  }

  /** The occasion on which a rule with globs loads, if the touched file matches them. */
  matching(scope: Scope, folder: string, { path, isFolder }: Touch): Occasion | undefined {
    if (!this.#matchesAll && (isFolder || !scope.matches(path))) return undefined;
    return { when: 'touch', reason: describeScope(scope), folder, scope };
  }
}

export function describeScope({ key, globs }: Scope): string {
  return `${key}: ${globs.join(', ')}`;
}

/** The scope of a rule whose globs count from `folder`. */
export function scopeOf(file: RepoFile, key: string, globs: readonly string[], folder: string, test: PathTest): Scope {
  const at = file.setting(key)?.at ?? { source: file.source, start: 0, end: 0 };
  return { key, globs, at, matches: (path) => isUnder(folder, path) && test(below(folder, path)) };
}

export function atStart(folder: string): Occasion {
  return { when: 'start', reason: 'at start', folder };
}

export function onReading(folder: string): Occasion {
  return { when: 'touch', reason: `on reading under ${folder}`, folder };
}

/** An entry for a file that the model gets as it is. */
export function whole(file: RepoFile, occasion: Occasion, kind: Kind = 'instructions'): Loaded {
  return { ...occasion, file, kind, text: file.text };
}
