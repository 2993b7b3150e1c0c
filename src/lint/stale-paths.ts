// A path that merely does not exist is mostly an example. One that git shows was there is a mistake.
import { groupBy } from '../base/collections.js';
import type { Problem } from '../base/diagnostic.js';
import { chainTo, follow, isUnder, parentOf } from '../loading/paths.js';
import type { Repository } from '../loading/repository.js';
import { isGivenAsExample, isSaidToBeAbsent, type NamedPath, namedPathsIn } from './named-paths.js';
import { PathIndex } from './path-index.js';
import type { Checked, PathHistory, Removal, View } from './view.js';

const MOST_RENAMES = 10;
const MOST_FILES_FOLLOWED = 20;
const MODULE_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.py', '.md'];
/** Programs write such files, so a bare name of one says little. */
const DATA_FILE = /\.(?:txt|log|json|csv|png)$/;
const BUILT_FOLDER = /(?:^|\/)(?:generated|dist)(?:\/|$)/;
const ENTRY_NAME =
  /(?<=`)(?:\/?[a-z][\w-]+(?=` (?:skill|(?:sub-?)?agent)\b)|\/[a-z]\w*-[\w-]+(?=[` ]))|(?<=(?:\bskill|^\|) `)[a-z]\w*-[\w-]+(?=`)/gm;

/** The files and folders that git has seen removed. */
class Removals {
  readonly index: PathIndex;
  readonly #history: PathHistory;
  readonly #repository: Repository;
  /** The removed files at or under each path, newest first. */
  readonly #files = new Map<string, string[]>();

  constructor(history: PathHistory, repository: Repository) {
    this.#history = history;
    this.#repository = repository;
    for (const file of history.removed.keys())
      for (let path = file; path; path = parentOf(path)) {
        const files = this.#files.get(path) ?? [];
        if (files.length < MOST_FILES_FOLLOWED) this.#files.set(path, [...files, file]);
      }
    this.index = new PathIndex(this.#files.keys());
  }

  of(path: string): Removal | undefined {
    return this.#history.removed.get(this.#files.get(path)?.[0] ?? '');
  }

  #fileToday(file: string): string | undefined {
    let path: string | undefined = file;
    for (let hops = 0; path && !this.#repository.find(path); hops++) {
      const removal: Removal | undefined = hops < MOST_RENAMES ? this.#history.removed.get(path) : undefined;
      path = removal && this.#history.renamesIn(removal.commit).get(path);
    }
    return path;
  }

  /** Where it is now. A folder is where most of the files went that it lost last. */
  today(path: string): string | undefined {
    const { commit } = this.of(path) ?? {};
    const files = (this.#files.get(path) ?? []).filter((file) => this.#history.removed.get(file)?.commit === commit);
    const places = files.map((file) => {
      const [moved, rest] = [this.#fileToday(file), file.slice(path.length)];
      return moved?.endsWith(rest) ? moved.slice(0, moved.length - rest.length) : undefined;
    });
    return places.find((place) => place && places.filter((other) => other === place).length * 2 >= places.length);
  }
}

interface Missing extends NamedPath {
  readonly holder: Checked;
  /** What it means from each folder that it may count from, nearest first. */
  readonly readings: readonly string[];
  /** How it may end, if it counts from some other folder. */
  readonly endings: readonly string[];
  /** Whether it stands in a skill that is not about this repository, such as a library's guide. */
  readonly isForeign: boolean;
}

/** An import leaves out the extension, and in TypeScript it says `.js` for `.ts`. */
function spellingsOf({ path, isFolder, start }: NamedPath, text: string): string[] {
  const ending = path.replace(/^(?:\.{1,2}\/)+/, '');
  const isImport = /(?:from|import|require|mock)[ (]+["']@?\/?$/.test(text.slice(Math.max(0, start - 12), start));
  if (!isImport && !(isFolder && ending.includes('/'))) return [ending];
  return [ending, ...MODULE_EXTENSIONS.map((extension) => ending.replace(/\.js$/, '') + extension)];
}

/** Skills are often installed from elsewhere, and their paths then match this repository's past only by chance. */
function missingIn(holders: readonly Checked[], present: PathIndex, repository: Repository): Missing[] {
  const [named, found] = [new Set<string>(), new Set<string>()];
  const missing = holders.flatMap((holder) => {
    const { file, skill } = holder;
    const bases = [...new Set([file.realPath, file.path].flatMap((path) => chainTo(parentOf(path)).reverse()))];
    return namedPathsIn(file).flatMap((each) => {
      const endings = spellingsOf(each, file.text);
      const readings = bases.flatMap((base) => follow(base, each.path) ?? []);
      const matches = endings.flatMap((ending) => present.endingIn(ending));
      const isThere =
        matches.length > 0 || readings.some((path) => repository.find(path) || repository.isOutOfSight(path));
      const isTelling =
        each.path.split('/').length > 2 && !each.isFolder && !(skill && matches.some((path) => isUnder(skill, path)));
      if (isTelling) named.add(each.path);
      if (isTelling && isThere) found.add(each.path);
      return isThere ? [] : { ...each, holder, readings, endings };
    });
  });
  const isForeign = holders[0]?.skill !== undefined && found.size * 3 <= named.size;
  return missing.map((each) => ({ ...each, isForeign }));
}

/** A skill, a command or an agent that is called by its name, and that has no file. */
function missingEntries(holder: Checked, present: PathIndex): Missing[] {
  return [...holder.file.text.matchAll(ENTRY_NAME)].flatMap(({ 0: path, index: start }) => {
    const name = path.replace('/', '');
    if ([name, `${name}.md`, `${name}.agent.md`].some((each) => present.endingIn(each).length)) return [];
    const endings = [`skills/${name}/SKILL.md`, `commands/${name}.md`, `agents/${name}.md`];
    return { holder, path, start, end: start + path.length, isFolder: false, readings: [], endings, isForeign: false };
  });
}

/** The removed path that a missing one means. The less a path says, the more evidence it needs. */
function removedPathOf(missing: Missing, removals: Removals, history: PathHistory): string | undefined {
  const { holder, readings, endings, path, isFolder, isForeign } = missing;
  const { file, skill } = holder;
  const written = history.added.get(file.realPath) ?? Number.POSITIVE_INFINITY;
  const wasThereSince = (each: string): boolean => (removals.of(each)?.time ?? 0) >= written;
  const [names, isExample] = [(endings[0] ?? '').split('/').length, isGivenAsExample(file.text, missing)];
  const isLink = /\]\((?:mdc:)?$/.test(file.text.slice(Math.max(0, missing.start - 6), missing.start));
  const exact = readings.find((each) => {
    if (!removals.of(each) || (names === 1 && isExample)) return false;
    if (isLink || (skill !== undefined && isUnder(skill, each))) return true;
    if (isForeign) return names > 1 && wasThereSince(each);
    return wasThereSince(each) || (names > (isFolder ? 2 : 1) && !isExample);
  });
  if (exact || isForeign || isExample || (names === 1 && (isFolder || DATA_FILE.test(path)))) return exact;
  return endings.flatMap((ending) => removals.index.endingIn(ending)).find(wasThereSince);
}

export interface StalePath extends Problem {
  readonly removed: string;
}

function problemOf({ holder, start, end, path }: Missing, removed: string, removals: Removals): StalePath {
  const today = removals.today(removed);
  const { commit = '', time = 0 } = removals.of(removed) ?? {};
  const when = `in ${commit.slice(0, 9)} (${new Date(time * 1000).toISOString().slice(0, 10)})`;
  const subject = path === removed ? `\`${path}\`` : `\`${path}\` (${removed})`;
  return {
    code: 'path-stale',
    at: { source: holder.file.source, start, end },
    message: `${subject} was ${today ? `renamed to \`${today}\`` : 'deleted'} ${when}`,
    help: today ? 'write the new path' : 'name what took its place, or remove what is said of it',
    removed,
  };
}

export function stalePaths({ repository, checked, history: readHistory }: View): StalePath[] {
  const present = new PathIndex(repository.tree.keys());
  const together = groupBy(checked, (holder) => holder.skill ?? holder);
  const missing = [
    ...[...together.values()].flatMap((holders) => missingIn(holders, present, repository)),
    ...checked.flatMap((holder) => missingEntries(holder, present)),
  ].filter((each) => !BUILT_FOLDER.test(each.path) && !isSaidToBeAbsent(each.holder.file.text, each));
  if (!missing.length) return [];
  const history = readHistory();
  const removals = new Removals(history, repository);
  const stale = missing.flatMap((each) => {
    const removed = removedPathOf(each, removals, history);
    return removed && !repository.find(removed) ? { ...each, removed } : [];
  });
  // What git ignores today is made by a build, or kept by each person.
  const ignored = history.ignored(stale.flatMap(({ removed }) => [removed, `${removed}/file`]));
  return stale
    .filter(({ removed }) => !ignored.has(removed) && !ignored.has(`${removed}/file`))
    .map((each) => problemOf(each, each.removed, removals));
}
