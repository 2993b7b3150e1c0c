import type { Problem, Report } from '../../base/diagnostic.js';
import { globTest, isGlob } from '../../base/files/glob.js';
import type { Located } from '../../base/source-file.js';
import { didYouMean } from '../../base/suggest.js';
import { categoryOfFile, sectionKey, sectionOfFile } from '../1-parse/section-name.js';
import type { Linked, ListedFragment } from '../model/agent.js';
import { any, type Clause, not, whenOf } from '../model/conditions.js';
import type { SourceRef } from '../model/fragment.js';
import type { AgentSpec, Entry } from '../model/manifest.js';
import type { Conditions } from './conditions.js';
import { normalizeName } from './source-tree.js';
import type { Sources } from './sources.js';

function hasOwnShape({ placement, title, headingOffset }: Entry): boolean {
  return placement !== undefined || title !== undefined || headingOffset !== 0;
}

function listedInVain({ path }: Entry, omission: Located<string>): Problem {
  return {
    code: 'fragment-omitted',
    at: path.at,
    message: `${path.value} is listed, but \`omit\` leaves it out`,
    related: [{ at: omission.at, message: 'it is omitted here' }],
    help: 'swap fragments with `replace`; `omit: null` drops the omissions that an agent inherits',
  };
}

class Linker implements Linked {
  list: ListedFragment[] = [];
  readonly absent: Entry[] = [];
  isComplete = true;
  readonly #sources: Sources;
  readonly #conditions: Conditions;
  readonly #report: Report;
  readonly #isJinja: boolean;
  readonly #namedOutright: ReadonlySet<string>;
  readonly #omissions: readonly {
    readonly path: Located<string>;
    readonly covers: (name: string, section: string) => boolean;
  }[];
  readonly #replacements = new Map<ListedFragment, readonly ListedFragment[]>();
  readonly #byFile = new Map<string, ListedFragment[]>();

  constructor(agent: AgentSpec, sources: Sources, conditions: Conditions, report: Report) {
    this.#sources = sources;
    this.#conditions = conditions;
    this.#report = report;
    this.#isJinja = agent.isJinja;
    this.#namedOutright = new Set(agent.entries.map(({ path }) => normalizeName(path.value)));
    this.#omissions = agent.omit.map((path) => {
      const wanted = normalizeName(path.value);
      const matches = globTest({ ...path, value: wanted }, report);
      return {
        path,
        covers: (name, section) => name === wanted || matches(name) || sectionKey(section) === sectionKey(wanted),
      };
    });
    for (const entry of agent.entries) this.#add(entry);
    for (const { path, covers } of this.#omissions) {
      if (!this.list.some(({ ref, section }) => covers(ref.name, section))) sources.matches(path, false, report);
    }
  }

  #add(entry: Entry): void {
    const clauses = this.#conditions.clauses(entry.requirements);
    const refs = entry.ref ? [entry.ref] : this.#sources.matches(entry.path, entry.isOptional, this.#report);
    if (!refs.length && entry.isOptional) this.absent.push(entry);
    else if (!refs.length) this.isComplete = false;
    const added: ListedFragment[] = [];
    for (const ref of refs) {
      const isNamedElsewhere =
        isGlob(entry.path.value) && ref.name !== normalizeName(entry.path.value) && this.#namedOutright.has(ref.name);
      const listed = isNamedElsewhere ? undefined : this.#listed(ref, entry, clauses);
      if (listed) added.push(listed);
    }
    if (entry.placement) this.#place(added, entry.placement);
    for (const listed of added) this.#enterOnce(listed);
  }

  #listed(ref: SourceRef, entry: Entry, entryClauses: readonly Clause[]): ListedFragment | undefined {
    const fragment = this.#sources.fragment(ref, entry.path.at, this.#report, this.#isJinja);
    this.isComplete &&= fragment !== undefined;
    if (!fragment) return undefined;
    for (const problem of fragment.problems) if (problem.code === 'frontmatter-invalid') this.#report(problem);
    const section = fragment.section ?? sectionOfFile(ref.name);
    const clauses = [...entryClauses, ...this.#conditions.clauses(fragment.requirements)];
    const omission = this.#omissions.find(({ covers }) => covers(ref.name, section));
    if (omission) clauses.push({ when: false, reason: 'omitted' });
    if (omission && !entry.isInherited && !isGlob(entry.path.value)) this.#report(listedInVain(entry, omission.path));
    return { ref, parsed: fragment, entry, section, category: fragment.category ?? categoryOfFile(ref.name), clauses };
  }

  /** The first mention of a file stands, unless a later one says where or how it should go. */
  #enterOnce(listed: ListedFragment): void {
    const earlier = this.#byFile.get(listed.ref.realPath) ?? [];
    const last = earlier.at(-1);
    const prevails = hasOwnShape(listed.entry);
    for (const other of earlier) {
      if (prevails) other.clauses.push({ when: not(whenOf(listed.clauses)), reason: 'listed again later' });
      else listed.clauses.push({ when: not(whenOf(other.clauses)), reason: 'already listed' });
    }
    if (last && !prevails && whenOf(listed.clauses) === false) return;
    this.#byFile.set(listed.ref.realPath, [...earlier.filter(({ clauses }) => whenOf(clauses) !== false), listed]);
    if (listed.entry.placement) return;
    if (last && prevails && whenOf(last.clauses) === false) this.list.splice(this.list.indexOf(last), 1, listed);
    else this.list.push(listed);
  }

  #anchorsFor({ value, at }: Located<string>, isInherited: boolean): ListedFragment[] {
    const name = normalizeName(value);
    const byPath = this.list.filter(({ ref, entry }) => ref.name === name || entry.path.value === value);
    const anchors = byPath.length
      ? byPath
      : this.list.filter(({ section }) => sectionKey(section) === sectionKey(value));
    if (!anchors.length && this.isComplete && !this.absent.some(({ path }) => path.value === value)) {
      const names = this.list.flatMap(({ ref, section }) => [section, ref.name]);
      const { help, fix } = didYouMean({ value, at }, names, 'name the path or the section of an entry above this one');
      const message = `no earlier entry is \`${value}\``;
      // An inherited anchor may be right for the other agents that have it.
      this.#report({ code: 'manifest-invalid', at, message, help, fix: isInherited ? undefined : fix });
    }
    // What replaced an entry answers to its name from then on.
    const standIns = new Set(anchors);
    for (const listed of standIns) for (const other of this.#replacements.get(listed) ?? []) standIns.add(other);
    return standIns.size === anchors.length ? anchors : this.list.filter((listed) => standIns.has(listed));
  }

  #place(added: readonly ListedFragment[], { kind, anchor }: NonNullable<Entry['placement']>): void {
    const anchors = this.#anchorsFor(anchor, added[0]?.entry.isInherited ?? true);
    const edge = kind === 'before' ? anchors[0] : anchors.at(-1);
    let index = edge ? this.list.indexOf(edge) + Number(kind !== 'before') : this.list.length;
    // Entries that go after the same one keep the order in which they are listed.
    const followsAnchor = (listed: ListedFragment | undefined): boolean =>
      listed?.entry.placement?.kind === 'after' && listed.entry.placement.anchor.value === anchor.value;
    while (kind === 'after' && followsAnchor(this.list[index])) index++;
    if (kind === 'replace') {
      const when = not(any(added.map(({ clauses }) => whenOf(clauses))));
      for (const listed of anchors) {
        listed.clauses.push({ when, reason: `replaced by ${added[0]?.entry.path.value}` });
        this.#replacements.set(listed, [...(this.#replacements.get(listed) ?? []), ...added]);
      }
    }
    this.list = this.list.slice(0, index).concat(added, this.list.slice(index));
  }
}

/** Resolves an agent's entries to files, in output order. */
export function link(agent: AgentSpec, sources: Sources, conditions: Conditions, report: Report): Linked {
  // Not the linker itself, which would keep this run's sources alive.
  const { list, absent, isComplete } = new Linker(agent, sources, conditions, report);
  return { list, absent, isComplete };
}
