import type { FileSystem, Files, FolderEntry } from '../../base/files/file-system.js';
import type { Query, Run } from '../../base/memo.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { Manifest } from '../model/manifest.js';
import type { Extensions } from '../model/rule.js';
import type { TokenizerName } from '../model/tokenizer-name.js';

/** The world as one compilation sees it. Queries reach it only through the inputs in this file. */
export interface CompileContext extends Extensions {
  readonly files: FileSystem;
  /** The manifest's file name, or a manifest that has no file. */
  readonly manifest: string | Manifest;
  /** Called only when a count is not known yet, since loading a tokenizer takes time. */
  readonly tokenizer: (name: TokenizerName) => CountTokens;
  /** Real paths of what earlier builds wrote. Globs pass over them. */
  readonly formerOutputs?: Pick<ReadonlySet<string>, 'has'> | undefined;
}

export type CompileRun = Run<CompileContext>;

export type CompileQuery<Key, Value> = Query<Key, Value, CompileContext>;

function input<Value>(
  read: (context: CompileContext, key: string) => Value,
  isSame?: (old: NonNullable<Value>, now: NonNullable<Value>) => boolean,
): CompileQuery<string, Value> {
  return {
    isInput: true,
    compute: (key, { context }) => read(context, key),
    isSame: (old, now) => Boolean(old && now && isSame?.(old, now)),
  };
}

function isSameListing(old: ReadonlyMap<string, FolderEntry>, now: ReadonlyMap<string, FolderEntry>): boolean {
  if (old.size !== now.size) return false;
  for (const [name, { kind, path }] of now)
    if (old.get(name)?.kind !== kind || old.get(name)?.path !== path) return false;
  return true;
}

function isSameSet(old: ReadonlySet<string>, now: ReadonlySet<string>): boolean {
  return old.size === now.size && [...now].every((path) => old.has(path));
}

const LISTING = input(({ files }, folder) => files.list(folder), isSameListing);
export const BYTES = input(
  ({ files }, file) => files.read(file),
  (old, now) => Buffer.compare(old, now) === 0,
);
const IGNORED = input(({ files }, folder) => files.ignoredIn(folder), isSameSet);
const UNMERGED = input(({ files }, folder) => files.unmergedIn(folder), isSameSet);
const REAL_PATH = input(({ files }, path) => files.realPath(path));
const WRITABLE_PATH = input(({ files }, path) => files.writablePath(path));

export const GIVEN_MANIFEST = input(({ manifest }) => manifest);

export const IS_FORMER_OUTPUT = input(({ formerOutputs }, realPath) => formerOutputs?.has(realPath) ?? false);

/** What a run asks of the disk, by the name that its observation has. */
export const QUESTIONS = new Map<unknown, 'list' | 'source' | 'ignored' | 'unmerged'>([
  [LISTING, 'list'],
  [BYTES, 'source'],
  [IGNORED, 'ignored'],
  [UNMERGED, 'unmerged'],
]);

/** The run's files, with each answer recorded as a read of the query that asks. */
export function trackedFiles(run: CompileRun): Files {
  return {
    host: run.context.files.host,
    list: (folder) => run.ask(LISTING, folder),
    read: (file) => run.ask(BYTES, file),
    ignoredIn: (folder) => run.ask(IGNORED, folder),
    unmergedIn: (folder) => run.ask(UNMERGED, folder),
    realPath: (path) => run.ask(REAL_PATH, path),
    writablePath: (path) => run.ask(WRITABLE_PATH, path),
  };
}

/** The real paths of the files that the compilation itself has read so far. A command may have read others. */
export function filesReadIn(run: CompileRun): Set<string> {
  return new Set(run.keysOf(BYTES));
}
