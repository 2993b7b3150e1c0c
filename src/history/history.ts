// The one rule of history. A file's base is the text that a build last left there, which is the later of two: what
// promptc last wrote in this clone, and the output at the newest commit whose sources compile to it.
import { groupBy, remembered } from '../base/collections.js';
import { relativePath } from '../base/files/paths.js';
import type { Output } from '../compiler/model.js';
import { isSameFile } from '../io/disk-host.js';
import { isShallow } from '../io/git/history.js';
import { trackedFiles } from '../io/git/listings.js';
import { readAsCheckedOut } from '../io/git/objects.js';
import { type LockedFile, lockedHashOf } from '../snapshot/lock/lock.js';
import type { WrittenText } from '../snapshot/lock/write-record.js';
import { placeKey } from '../snapshot/managed-block.js';
import { isNearer, isOnTheWay } from '../snapshot/on-the-way.js';
import { textOfFile, textOfOutput } from '../snapshot/output-text.js';
import type { Base, FileHistory, KnownBase, Place, UnknownBase } from '../snapshot/plan/base.js';
import { type Commits, MOST_COMMITS } from './commits.js';
import { type Version, type Walk, walkBack } from './walk.js';

interface HistoryInput {
  readonly commits: Commits;
  /** The lock's outputs, and the originals that `import` read. */
  readonly locked: readonly LockedFile[];
  readonly imported: readonly LockedFile[];
  lastWritten(output: Output): WrittenText | undefined;
}

const COMPARE = 'compare it with `promptc diff`';

export class History implements FileHistory {
  readonly #input: HistoryInput;
  readonly #walks = new Map<string, Walk>();
  readonly #bases = new Map<string, Base>();
  #lockedByPath: ReadonlyMap<string, readonly LockedFile[]> | undefined;
  #tracked: ReadonlySet<string> | undefined;
  #unmerged: ReadonlySet<string> | undefined;
  #isShallow: boolean | undefined;

  constructor(input: HistoryInput) {
    this.#input = input;
  }

  isTracked(realPath: string): boolean {
    this.#tracked ??= trackedFiles(this.#input.commits.root);
    return this.#tracked.has(realPath);
  }

  isUnmerged(realPath: string): boolean {
    this.#unmerged ??= trackedFiles(this.#input.commits.root, '--unmerged');
    return this.#unmerged.has(realPath);
  }

  baseOf(place: Place, file: Buffer | undefined, today?: Output): Base {
    return remembered(this.#bases, placeKey(place.realPath, place), () => this.#findBase(place, file, today));
  }

  /** The texts that commits had before a base and after it, by which `pull` tells that an edit would undo one. */
  textsAround(base: KnownBase): { readonly earlier: string[]; readonly later: string[] } {
    const { commits } = this.#input;
    const { commit, output } = base;
    const { builds, later } = this.#walk(output);
    const versions = [...later, ...builds];
    // A build in this clone may be the first to hold what commits changed, and then every committed file is older.
    const isFirstBuild = !base.built && commit !== undefined && versions[0]?.text !== builds[0]?.text;
    const heads = [...builds.map((build) => build.commit), ...(isFirstBuild ? [commit] : [])];
    const files = heads.flatMap((head) => commits.filesUpTo(head, output.realPath));
    const earlier = new Set(files.map((file) => textOfFile(file, output)));
    // To go back to what the newest commit's sources give undoes nothing that is committed.
    earlier.delete(versions[0]?.text ?? '');
    const isLater = (version: Version): boolean =>
      version.changedFile &&
      commit !== undefined &&
      version.commit !== commit &&
      !commits.isBefore(version.commit, commit);
    return { earlier: [...earlier], later: versions.filter(isLater).map(({ text }) => text) };
  }

  #isLocked(output: Output): boolean {
    this.#lockedByPath ??= groupBy(this.#input.locked, ({ path }) => path);
    return this.#lockedByPath.get(output.path)?.some(({ hash }) => hash === lockedHashOf(output)) ?? false;
  }

  #walk(place: Place): Walk {
    return remembered(this.#walks, placeKey(place.realPath, place), () => walkBack(this.#input.commits, place));
  }

  /** Git may write a side file with other line ends than it stores. */
  #asCheckedOut(version: Version, file: Buffer | undefined): Version {
    const { root } = this.#input.commits;
    const from = version.output.copy?.from.realPath;
    if (!from || !file?.includes('\r\n') || !this.isTracked(from)) return version;
    if (version.text !== file.toString('latin1').replaceAll('\r\n', '\n')) return version;
    const name = `${version.commit}:${relativePath(root, from)}`;
    return { ...version, text: readAsCheckedOut(root, name, version.output.realPath).toString('latin1') };
  }

  /** Whether git has left the file alone since promptc wrote it here. */
  #isStillThere(local: KnownBase, committed: Version | undefined, text: string): boolean {
    const { commits } = this.#input;
    const { realPath } = local.output;
    const [head] = commits.recent;
    const [then, now] = [local.commit, head?.id].map((id) => (id ? commits.fileAt(id, realPath) : undefined));
    if (!isSameFile(then, now)) return false;
    if (!committed) return true;
    // After `git stash` or `git restore`, the file and its sources have both lost that build.
    const haveSourcesLostIt = isOnTheWay(local.text, committed.text, textOfOutput(local.output));
    return !haveSourcesLostIt || isOnTheWay(committed.text, local.text, text);
  }

  #findBase(place: Place, file: Buffer | undefined, today: Output | undefined): Base {
    const { commits, imported, lastWritten } = this.#input;
    const walk = this.#walk(place);
    const builds = walk.builds.map((version) => this.#asCheckedOut(version, file));
    const unedited = builds.find(({ text, output }) => !file || textOfFile(file, output) === text);
    if (unedited) return unedited;
    if (!file || !today) return builds[0] ?? this.#whyUnknown(walk);

    const text = textOfFile(file, today);
    const written = lastWritten(today);
    const local = written && { ...written, output: today };
    const [committed] = builds;
    if (local && this.#isStillThere(local, committed, text)) return local;

    const compiled = { text: textOfOutput(today), output: today };
    const isOriginal = imported.some(({ path, hash }) => path === today.path && hash === lockedHashOf(today));
    // Git can bring a new lock without the file, if it ignores the file. With no commits that cannot be.
    const isOnlyInLock = isOriginal || (!commits.recent.length && this.#isLocked(today));
    // A build may have been committed along with an edit. A full lock says so outright.
    const candidates = walk.later.filter(({ changedFile }) => changedFile).reverse();
    const locked = candidates.find(({ output }) => this.#isLocked(output));
    const start = locked ?? committed ?? local ?? (isOnlyInLock ? compiled : undefined);
    if (!start) return this.#whyUnknown(walk);

    // Without that, such a build counts if the file has all that it changed.
    const isLocalLater = local?.commit && committed && !commits.isBefore(local.commit, (locked ?? committed).commit);
    const laterBuilds: KnownBase[] = [
      ...(locked ? [] : candidates),
      ...(isLocalLater ? [local] : []),
      ...(this.#isLocked(today) ? [compiled] : []),
    ];
    // This clone's build did write the file, so it is enough that the file has most of that.
    const isBuiltOn = (next: KnownBase, base: KnownBase): boolean =>
      isOnTheWay(base.text, next.text, text) || (next === local && isNearer(text, next.text, base.text));
    return laterBuilds.reduce((base, next) => (isBuiltOn(next, base) ? next : base), start);
  }

  #whyUnknown({ later: [newest], isCutShort }: Walk): UnknownBase {
    const { commits } = this.#input;
    if (!newest)
      return {
        cause: 'there is no earlier build or commit here to tell whether it was edited',
        help: 'build once before you change the sources',
      };
    if (commits.needsFilesFromDisk(newest.commit))
      return {
        cause: 'git has no history of some of them, such as a package, to tell whether it was edited',
        help: COMPARE,
      };
    if (isCutShort) return { cause: `none of the last ${MOST_COMMITS} commits to them holds its build`, help: COMPARE };
    this.#isShallow ??= isShallow(commits.root);
    if (!this.#isShallow) return { cause: 'no commit holds it as it was built', help: COMPARE };
    return {
      cause: 'this shallow clone may lack the commit that it was built at',
      help: 'if it was not edited, run `git fetch --unshallow`',
    };
  }
}
