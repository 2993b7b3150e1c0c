// A shelf is a folder in which a runtime looks for one kind of file, such as `.claude/skills`.
import { below, chainTo, nameOf, parentOf, within } from './paths.js';
import type { RepoFile } from './repo-file.js';
import type { Kind, Session } from './session.js';

export const SKILL_FILE = 'SKILL.md';

export interface Shelf {
  readonly kind: Kind;
  readonly folder: string;
  /** Matches the paths, from the shelf, of the files that the runtime takes. */
  readonly pattern: RegExp;
  /** The same for people, as in `NAME/SKILL.md`. */
  readonly shape: string;
}

export function skillShelves(homes: readonly string[], pattern: RegExp = /\/SKILL\.md$/): Shelf[] {
  return homes.map((home) => ({ kind: 'skill', folder: `${home}/skills`, pattern, shape: `NAME/${SKILL_FILE}` }));
}

export function markdownShelf(kind: Kind, folder: string, ending = '.md'): Shelf {
  return { kind, folder, pattern: new RegExp(`${ending.replaceAll('.', '\\.')}$`), shape: `NAME${ending}` };
}

/** The files on a shelf of one folder, by name. */
export function filesOn({ folder, pattern }: Shelf, home: string, session: Session): RepoFile[] {
  const top = within(home, folder);
  session.open(top);
  return session.repository
    .filesUnder(top)
    .flatMap((path) => (pattern.test(below(top, path)) && session.open(path)) || []);
}

/** Why a runtime leaves a file off its list. With `help` that is a mistake, and otherwise it is meant. */
export interface Omission {
  readonly reason: string;
  readonly help?: string;
  /** The setting that is at fault. */
  readonly key?: string;
}

export interface ListRules {
  readonly runtime: string;
  omission(file: RepoFile, kind: Kind, session: Session): Omission | undefined;
  /** The default is the `name` setting, or else the name of its file or folder. */
  nameOf?(file: RepoFile, kind: Kind): string;
  /** What the list says beside the name. The default is the description. */
  detailOf?(file: RepoFile, kind: Kind): string;
  /** Whether two of one name are both listed. Otherwise the first is. */
  readonly keepsNamesakes?: boolean;
  /** The default is `listed by description`. */
  readonly reason?: string;
}

export function stemOf({ path }: RepoFile): string {
  return nameOf(path) === SKILL_FILE ? nameOf(parentOf(path)) : nameOf(path).replace(/(?:\.agent)?\.\w+$/, '');
}

export function descriptionOf(file: RepoFile): string {
  return file.setting('description')?.text.trim() ?? '';
}

export function lacking(file: RepoFile, ...keys: string[]): Omission | undefined {
  if (!file.frontmatter)
    return { reason: 'it has no frontmatter', help: 'start it with a `name` and a `description` between `---` lines' };
  if (!file.frontmatter.settings) return notYaml(file);
  const key = keys.find((each) => !file.setting(each));
  return key ? { reason: `it has no \`${key}\``, help: `add a \`${key}\` to the frontmatter` } : undefined;
}

export function notYaml({ frontmatter }: RepoFile): Omission | undefined {
  const help = 'put quotes around each value that holds `: `, or that starts with `[` or `*`';
  return frontmatter?.isYaml === false ? { reason: 'its frontmatter is not valid YAML', help } : undefined;
}

export function onlyForPeople(file: RepoFile): Omission | undefined {
  const isOff = file.setting('disable-model-invocation')?.boolean;
  return isOff ? { reason: '`disable-model-invocation` leaves it to the user' } : undefined;
}

export function inAnotherSkill({ path }: RepoFile, { repository }: Session): Omission | undefined {
  const outer = chainTo(parentOf(parentOf(path))).findLast(
    (folder) => /(?:^|\/)skills\/./.test(folder) && repository.find(within(folder, SKILL_FILE)) === 'file',
  );
  return outer ? { reason: `it is a side file of the skill ${outer}` } : undefined;
}

/** Lists the files of these shelves of these folders, in that order. */
export function list(session: Session, places: readonly (readonly [Shelf, string])[], rules: ListRules): void {
  const taken = new Map<string, RepoFile>();
  for (const [shelf, folder] of places) {
    const { kind } = shelf;
    for (const file of filesOn(shelf, folder, session)) {
      const omission = rules.omission(file, kind, session);
      if (omission) {
        const { reason, help, key } = omission;
        const at = (key && file.setting(key)?.keyAt) || file.path;
        const message = `${rules.runtime} does not load this ${kind}: ${reason}`;
        (help ? session.skipped : session.deferred).set(file.path, reason);
        if (help) session.faults.push({ kind: 'unloaded', at, message, help });
        continue;
      }
      const name = rules.nameOf?.(file, kind) ?? file.setting('name')?.text ?? stemOf(file);
      // One found on the way to a touched file goes by that folder's name too.
      const group = `${kind === 'agent' ? kind : 'skill'} ${session.chain.includes(folder) ? '' : folder}`;
      const key = `${group} ${rules.keepsNamesakes ? file.realPath : name}`;
      const first = taken.get(key);
      if (first) session.skip(file.path, `${first.path} has the same name, and comes first`);
      else {
        taken.set(key, file);
        const text = `- ${name}: ${rules.detailOf?.(file, kind) ?? descriptionOf(file)}\n`;
        session.add({ file, kind, text, folder, when: 'listed', reason: rules.reason ?? 'listed by description' });
      }
    }
  }
}

/** Each shelf of each folder, a folder at a time. */
export function shelvesIn(folders: readonly string[], shelves: readonly Shelf[]): [Shelf, string][] {
  return [...new Set(folders)].flatMap((folder) => shelves.map((shelf): [Shelf, string] => [shelf, folder]));
}
