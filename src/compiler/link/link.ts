import type { Problem, Report } from '../../source/diagnostic.js';
import type { Located } from '../../source/source-file.js';
import { suggest } from '../../source/suggest.js';
import { any, not } from '../conditions/logic.js';
import { type Clause, type Conditions, whenOf } from '../conditions/resolve.js';
import { globTest, isGlob } from '../files/glob.js';
import { normalizeName, type SourceRef } from '../files/source-tree.js';
import type { Sources } from '../files/sources.js';
import type { Fragment } from '../fragment/parse.js';
import { categoryOfFile, sectionKey, sectionOfFile } from '../fragment/section-name.js';
import type { AgentSpec, Entry } from '../manifest/model.js';

/** A file's place in an agent's list, whether or not it ends up in the prompt. */
export interface Slot {
  readonly ref: SourceRef;
  readonly fragment: Fragment;
  readonly entry: Entry;
  readonly section: string;
  readonly category: string;
  readonly clauses: Clause[];
}

export interface Linked {
  readonly slots: readonly Slot[];
  /** Optional entries that match nothing. */
  readonly absent: readonly Entry[];
  /** False if an entry could not be read, so that a section may only seem to be missing. */
  readonly isComplete: boolean;
}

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
  slots: Slot[] = [];
  readonly absent: Entry[] = [];
  isComplete = true;
  readonly #sources: Sources;
  readonly #conditions: Conditions;
  readonly #report: Report;
  readonly #namedOutright: ReadonlySet<string>;
  readonly #omissions: readonly {
    readonly path: Located<string>;
    readonly covers: (name: string, section: string) => boolean;
  }[];
  readonly #replacements = new Map<Slot, readonly Slot[]>();
  readonly #slotsByFile = new Map<string, Slot[]>();

  constructor(agent: AgentSpec, sources: Sources, conditions: Conditions, report: Report) {
    this.#sources = sources;
    this.#conditions = conditions;
    this.#report = report;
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
      if (!this.slots.some(({ ref, section }) => covers(ref.name, section))) sources.matches(path, false, report);
    }
  }

  #add(entry: Entry): void {
    const clauses = this.#conditions.clauses(entry.requirements);
    const refs = this.#sources.matches(entry.path, entry.isOptional, this.#report);
    if (!refs.length && entry.isOptional) this.absent.push(entry);
    else if (!refs.length) this.isComplete = false;
    const added: Slot[] = [];
    for (const ref of refs) {
      const isNamedElsewhere =
        isGlob(entry.path.value) && ref.name !== normalizeName(entry.path.value) && this.#namedOutright.has(ref.name);
      const slot = isNamedElsewhere ? undefined : this.#slotFor(ref, entry, clauses);
      if (slot) added.push(slot);
    }
    if (entry.placement) this.#place(added, entry.placement);
    for (const slot of added) this.#enterOnce(slot);
  }

  #slotFor(ref: SourceRef, entry: Entry, entryClauses: readonly Clause[]): Slot | undefined {
    const fragment = this.#sources.fragment(ref, entry.path.at, this.#report);
    this.isComplete &&= fragment !== undefined;
    if (!fragment) return undefined;
    for (const problem of fragment.problems) if (problem.code === 'frontmatter-invalid') this.#report(problem);
    const section = fragment.section ?? sectionOfFile(ref.name);
    const clauses = [...entryClauses, ...this.#conditions.clauses(fragment.requirements)];
    const omission = this.#omissions.find(({ covers }) => covers(ref.name, section));
    if (omission) clauses.push({ when: false, reason: 'omitted' });
    if (omission && !entry.isInherited && !isGlob(entry.path.value)) this.#report(listedInVain(entry, omission.path));
    return { ref, fragment, entry, section, category: fragment.category ?? categoryOfFile(ref.name), clauses };
  }

  /** The first mention of a file stands, unless a later one says where or how it should go. */
  #enterOnce(slot: Slot): void {
    const earlier = this.#slotsByFile.get(slot.ref.realPath) ?? [];
    const last = earlier.at(-1);
    const prevails = hasOwnShape(slot.entry);
    for (const other of earlier) {
      if (prevails) other.clauses.push({ when: not(whenOf(slot.clauses)), reason: 'listed again later' });
      else slot.clauses.push({ when: not(whenOf(other.clauses)), reason: 'already listed' });
    }
    if (last && !prevails && whenOf(slot.clauses) === false) return;
    this.#slotsByFile.set(slot.ref.realPath, [...earlier.filter(({ clauses }) => whenOf(clauses) !== false), slot]);
    if (slot.entry.placement) return;
    if (last && prevails && whenOf(last.clauses) === false) this.slots.splice(this.slots.indexOf(last), 1, slot);
    else this.slots.push(slot);
  }

  #anchorsFor({ value, at }: Located<string>): Slot[] {
    const name = normalizeName(value);
    const byPath = this.slots.filter(({ ref, entry }) => ref.name === name || entry.path.value === value);
    const anchors = byPath.length
      ? byPath
      : this.slots.filter(({ section }) => sectionKey(section) === sectionKey(value));
    if (!anchors.length && this.isComplete && !this.absent.some(({ path }) => path.value === value)) {
      const names = this.slots.flatMap(({ ref, section }) => [section, ref.name]);
      const help = suggest(value, names, 'name the path or the section of an entry above this one');
      this.#report({ code: 'manifest-invalid', at, message: `no earlier entry is \`${value}\``, help });
    }
    // What replaced an entry answers to its name from then on.
    const standIns = new Set(anchors);
    for (const slot of standIns) for (const other of this.#replacements.get(slot) ?? []) standIns.add(other);
    return standIns.size === anchors.length ? anchors : this.slots.filter((slot) => standIns.has(slot));
  }

  #place(added: readonly Slot[], { kind, anchor }: NonNullable<Entry['placement']>): void {
    const anchors = this.#anchorsFor(anchor);
    const edge = kind === 'before' ? anchors[0] : anchors.at(-1);
    let index = edge ? this.slots.indexOf(edge) + Number(kind !== 'before') : this.slots.length;
    // Entries that go after the same one keep the order in which they are listed.
    const followsAnchor = (slot: Slot | undefined): boolean =>
      slot?.entry.placement?.kind === 'after' && slot.entry.placement.anchor.value === anchor.value;
    while (kind === 'after' && followsAnchor(this.slots[index])) index++;
    if (kind === 'replace') {
      const when = not(any(added.map(({ clauses }) => whenOf(clauses))));
      for (const slot of anchors) {
        slot.clauses.push({ when, reason: `replaced by ${added[0]?.entry.path.value}` });
        this.#replacements.set(slot, [...(this.#replacements.get(slot) ?? []), ...added]);
      }
    }
    this.slots = this.slots.slice(0, index).concat(added, this.slots.slice(index));
  }
}

/** Resolves an agent's entries to files, in output order. */
export function link(agent: AgentSpec, sources: Sources, conditions: Conditions, report: Report): Linked {
  // Not the linker itself, which would keep this run's sources alive.
  const { slots, absent, isComplete } = new Linker(agent, sources, conditions, report);
  return { slots, absent, isComplete };
}
