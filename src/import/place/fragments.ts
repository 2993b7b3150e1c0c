import { join, resolve } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { sectionKey, sectionOfFile } from '../../compiler/syntax.js';
import { numbered } from '../read/names.js';
import type { Reader } from '../read/reader.js';
import { trimmed } from '../read/split.js';
import type { DraftAgent, DraftFragment } from './draft-agents.js';
import type { ExistingProject } from './existing-project.js';

export interface NewFragment {
  /** From the manifest's folder. */
  readonly path: string;
  readonly draft: DraftFragment;
  readonly isShared: boolean;
}

export interface FragmentPlacement {
  /** Each agent's `fragments`. */
  readonly names: ReadonlyMap<DraftAgent, readonly string[]>;
  readonly created: readonly NewFragment[];
}

/** One file, and the agents that list it. */
interface Group {
  readonly draft: DraftFragment;
  readonly users: DraftAgent[];
  /** Set from the start if the project has such a file already. */
  name: string | undefined;
}

const SHARED_FOLDER = 'shared';
/** Starts the key of a file's text without its outer blank lines. */
const TRIMMED = '\0';
/** Tried in turn, until no agent's glob takes in a new file. Globs pass over a hidden folder. */
export const PREFIXES: readonly string[] = ['', 'imported/', '.imported/'];

export function contentOf({ frontmatter, body }: DraftFragment): string {
  return frontmatter + body;
}

/** The names of the files in `sources` that can stand for a new fragment, by their text. */
function reusableFiles(agents: readonly DraftAgent[], existing: ExistingProject, reader: Reader): Map<string, string> {
  const files = new Map(existing.fragments.map(({ ref, fragment }) => [fragment.source.text, ref.name]));
  for (const { ref, fragment } of existing.fragments) {
    const { text } = fragment.source;
    files.set(TRIMMED + text.slice(0, fragment.bodyStart) + trimmed(text.slice(fragment.bodyStart)), ref.name);
  }
  const layer = existing.layers.at(-1) ?? '';
  for (const { source } of agents.flatMap(({ fragments }) => fragments.map(({ section }) => section.at))) {
    const file = resolve(reader.files.host.folder, source.path);
    if (!isInside(layer, file)) continue;
    const isOutput = agents.some(({ original }) => original.runtime && original.path === source.path);
    if (!isOutput && !files.has(source.text)) files.set(source.text, relativePath(layer, file));
  }
  return files;
}

/** Each agent's fragments, with identical ones made one. */
function groupsOf(agents: readonly DraftAgent[], reusable: ReadonlyMap<string, string>): Map<DraftAgent, Group[]> {
  const byText = new Map<string, Group[]>();
  const groupFor = (draft: DraftFragment, agent: DraftAgent): Group => {
    const content = contentOf(draft);
    const key = draft.frontmatter + trimmed(draft.body);
    const alike = byText.get(key) ?? [];
    byText.set(key, alike);
    // A file enters an agent once, so a section that it repeats needs a file of its own.
    const fits = (other: Group): boolean =>
      other.users.at(-1) !== agent && (agent.original.body.trims || contentOf(other.draft) === content);
    let group = alike.find(fits);
    if (!group) {
      const name = reusable.get(content) ?? (agent.original.body.trims ? reusable.get(TRIMMED + key) : undefined);
      group = { draft, users: [], name: alike.some((other) => other.name === name) ? undefined : name };
      alike.push(group);
    }
    group.users.push(agent);
    return group;
  };
  // An agent that trims can use a file whatever blank lines end it, so the others choose first.
  const exactFirst = agents.toSorted((a, b) => Number(a.original.body.trims) - Number(b.original.body.trims));
  return new Map(exactFirst.map((agent) => [agent, agent.fragments.map((draft) => groupFor(draft, agent))]));
}

export function isOccupied(name: string, existing: ExistingProject, { files }: Reader): boolean {
  return existing.layers.some((layer) => {
    const file = join(layer, name);
    const folder = files.realPath(join(file, '..'));
    const wanted = file.slice(join(file, '..').length + 1).toLowerCase();
    return [...((folder && files.list(folder)?.keys()) || [])].some((other) => other.toLowerCase() === wanted);
  });
}

function nameGroups(
  groups: ReadonlyMap<DraftAgent, readonly Group[]>,
  prefix: string,
  existing: ExistingProject,
  reader: Reader,
): Map<Group, string> {
  const names = new Map<Group, string>();
  const taken = new Set<string>();
  const sections = new Map(
    [...groups].map(([agent, own]) => [
      agent,
      new Set(own.flatMap(({ name }) => (name ? sectionKey(sectionOfFile(name)) : []))),
    ]),
  );
  for (const group of new Set([...groups.values()].flat())) {
    if (group.name) continue;
    const { users, draft } = group;
    const folder = numbered(prefix + (users.length > 1 ? SHARED_FOLDER : users[0]?.name), (name) =>
      existing.layers.every((layer) => !reader.bytes(join(layer, name))),
    );
    const nameFor = (stem: string): string => `${folder}/${stem}${draft.section.extension}`;
    const stem = numbered(
      draft.section.name,
      (other) =>
        !taken.has(nameFor(other).toLowerCase()) &&
        !users.some((user) => sections.get(user)?.has(sectionKey(other))) &&
        !isOccupied(nameFor(other), existing, reader),
    );
    taken.add(nameFor(stem).toLowerCase());
    for (const user of users) sections.get(user)?.add(sectionKey(stem));
    names.set(group, nameFor(stem));
  }
  return names;
}

/** The last layer that promptc may write to. */
export function ownLayer({ layers }: ExistingProject, { files }: Reader): string {
  const layer = layers.findLast((folder) => files.writablePath(folder));
  if (layer) return layer;
  const help = 'add a folder inside the project to `sources`';
  throw new Refusal({ code: 'path-outside', message: 'every folder of `sources` is outside the project', help });
}

/** Finds a free file for each fragment. */
export function placeFragments(
  agents: readonly DraftAgent[],
  existing: ExistingProject,
  reader: Reader,
): FragmentPlacement {
  const layer = ownLayer(existing, reader);
  const groups = groupsOf(agents, reusableFiles(agents, existing, reader));
  let names = new Map<Group, string>();
  for (const prefix of PREFIXES) {
    names = nameGroups(groups, prefix, existing, reader);
    if (![...names.values()].some(existing.isGlobbed)) break;
  }
  return {
    names: new Map(
      [...groups].map(([agent, own]) => [agent, own.map((group) => group.name ?? names.get(group) ?? '')]),
    ),
    created: [...names].map(([{ draft, users }, name]) => ({
      path: reader.pathOf(join(layer, name)),
      draft,
      isShared: users.length > 1,
    })),
  };
}
