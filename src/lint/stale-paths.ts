// A path that merely does not exist is mostly an example. One that git shows was there is a mistake.
import type { Problem } from '../base/diagnostic.js';
import { chainTo, follow, isUnder, parentOf, within } from '../loading/paths.js';
import type { Repository } from '../loading/repository.js';
import { isSaidToBeAbsent, type NamedPath, namedPathsIn } from './named-paths.js';
import { PathIndex } from './path-index.js';
import type { Checked, PathHistory, Removal, View } from './view.js';

const MOST_RENAMES = 10;
const MOST_FILES_FOLLOWED = 20;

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
  /** How it ends, if it may count from any folder. */
  readonly ending: string | undefined;
}

function missingIn(holder: Checked, present: PathIndex, repository: Repository): Missing[] {
  const { file } = holder;
  const bases = [...new Set([file.realPath, file.path].flatMap((path) => chainTo(parentOf(path)).reverse()))];
  return namedPathsIn(file).flatMap((named): Missing | [] => {
    const ending = named.path.replace(/^(?:\.{1,2}\/)+/, '');
    const isRelative = named.path.startsWith('../');
    if (!isRelative && present.endingIn(ending).length) return [];
    const readings = bases.flatMap((base) => follow(base, named.path) ?? []);
    if (readings.some((path) => repository.find(path) || repository.isOutOfSight(path))) return [];
    return { ...named, holder, readings, ending: ending === named.path ? ending : undefined };
  });
}

/** The removed path that a missing one means. The less a path says, the more evidence it needs. */
function removedPathOf(missing: Missing, removals: Removals, history: PathHistory): string | undefined {
  const { holder, readings, ending, path, isFolder } = missing;
  const written = history.added.get(holder.file.realPath) ?? Number.POSITIVE_INFINITY;
  const wasThereSince = (each: string): boolean => (removals.of(each)?.time ?? 0) >= written;
  const isOwn = (each: string): boolean => holder.skill !== undefined && isUnder(holder.skill, each);
  const names = path.split('/').length;
  const isDistinct = names > (isFolder || holder.skill ? 2 : 1);
  const exact = readings.find((each) => removals.of(each) && (isDistinct || isOwn(each) || wasThereSince(each)));
  if (exact || !ending || (isFolder && names === 1)) return exact;
  return removals.index.endingIn(ending).find(wasThereSince);
}

function problemOf({ holder, start, end, path }: Missing, removed: string, removals: Removals): Problem {
  const today = removals.today(removed);
  const { commit = '', time = 0 } = removals.of(removed) ?? {};
  const when = `in ${commit.slice(0, 9)} (${new Date(time * 1000).toISOString().slice(0, 10)})`;
  const subject = path === removed ? `\`${path}\`` : `\`${path}\` (${removed})`;
  return {
    code: 'path-stale',
    at: { source: holder.file.source, start, end },
    message: `${subject} was ${today ? 'renamed' : 'deleted'} ${when}`,
    help: today ? `it is now \`${today}\`` : 'name what took its place, or remove what is said of it',
  };
}

/** A skill or a command that is named, and whose file was removed. */
function missingEntries(holder: Checked, present: PathIndex): Missing[] {
  const NAMED =
    /(?<=`)\/?([a-z][\w-]+)(?=` (?:skill|command)\b)|(?<=(?:\bskill|^\|) `)([a-z]\w*-[\w-]+)(?=`)|(?<=`)\/([a-z]\w*-[\w-]+)(?=[` ])/gm;
  return [...holder.file.text.matchAll(NAMED)].flatMap(({ 0: path, 1: a, 2: b, 3: c, index: start }) => {
    const name = a ?? b ?? c ?? '';
    if ([name, `${name}.md`].some((each) => present.endingIn(each).length)) return [];
    const endings = [within('skills', `${name}/SKILL.md`), `commands/${name}.md`];
    const named = { holder, path, start, end: start + path.length, isFolder: false, readings: [] };
    return endings.map((ending) => ({ ...named, ending }));
  });
}

export function stalePaths({ repository, checked, history: readHistory }: View): Problem[] {
  const present = new PathIndex(repository.tree.keys());
  const missing = checked
    .flatMap((holder) => [...missingIn(holder, present, repository), ...missingEntries(holder, present)])
    .filter((each) => !isSaidToBeAbsent(each.holder.file.text, each));
  if (!missing.length) return [];
  const history = readHistory();
  const removals = new Removals(history, repository);
  const stale = missing.flatMap((each) => {
    const removed = removedPathOf(each, removals, history);
    return removed && !repository.find(removed) ? { ...each, removed } : [];
  });
  // What git ignores today is made by a build, or kept by each person.
  const ignored = history.ignored(stale.flatMap(({ removed, isFolder }) => (isFolder ? `${removed}/` : removed)));
  return stale
    .filter(({ removed }) => !ignored.has(removed) && !ignored.has(`${removed}/`))
    .map((each) => problemOf(each, each.removed, removals));
}
