import type { Compiled } from '../../api/steps/compile.js';
import { compareNaturally } from '../../base/order.js';
import {
  type Attachment,
  all,
  allSegmentsOf,
  any,
  type BuiltAgent,
  type ExpandedFragment,
  not,
  type When,
  withConditions,
} from '../../compiler/model.js';
import type { Usage, Use } from '../api.js';
import type { Builds } from '../builds.js';
import { sliceOf } from './slice.js';

const ROWS_AT_ONCE = 50;
const AGENTS_AT_ONCE = 30;

/** Each file that an agent can reach, includes too, and when it does. */
function filesOf({ fragments, attachments }: BuiltAgent): Map<string, When> {
  const files = new Map<string, When>();
  const add = (file: string, when: When): void => void files.set(file, any([files.get(file) ?? false, when]));
  const addText = (own: readonly string[], text: ExpandedFragment | Attachment): void => {
    for (const file of own) add(file, text.when);
    for (const { segment, when } of withConditions(allSegmentsOf(text))) {
      const spans = segment.includedAt && segment.origin ? [segment.origin, ...segment.includedAt] : [];
      for (const { source } of spans) if (!own.includes(source.path)) add(source.path, all([text.when, when]));
    }
  };
  for (const fragment of fragments) {
    addText([fragment.listed.ref.path], fragment);
    // An include that writes nothing is used all the same.
    for (const { source } of fragment.includes.keys()) if (!files.has(source.path)) add(source.path, fragment.when);
  }
  for (const attached of attachments) addText([attached.declared.ref.path], attached);
  return files;
}

function fragmentsOnDisk({ project }: Compiled): string[] {
  return project?.allFragments().map(({ path }) => path) ?? [];
}

function usersByFile(compilation: Compiled): Map<string, Map<BuiltAgent, When>> {
  const users = new Map(fragmentsOnDisk(compilation).map((file) => [file, new Map<BuiltAgent, When>()]));
  // Every agent counts, not only those being watched.
  for (const built of compilation.agents) {
    for (const [file, when] of filesOf(built)) users.set(file, (users.get(file) ?? new Map()).set(built, when));
  }
  return users;
}

function knowsEveryUse({ project, agents }: Compiled): boolean {
  if (!project?.manifest.isComplete) return false;
  const listed = project.manifest.agents.filter(({ isAbstract }) => !isAbstract);
  return agents.length === listed.length && agents.every(({ linked }) => linked.isComplete);
}

function useOf({ space }: BuiltAgent, when: When | undefined): Use | null {
  if (when === undefined) return null;
  return space.satisfy(not(when)) ? 'conditional' : 'always';
}

/** The most shared files come first. The columns are the agents that use one of the rows. */
export function usage({ shown }: Builds, query: URLSearchParams): Usage {
  const filter = query.get('file')?.toLowerCase() ?? '';
  const matching = [...(shown ? usersByFile(shown) : [])]
    .filter(([file]) => file.toLowerCase().includes(filter))
    .sort(([fileA, usersA], [fileB, usersB]) => usersB.size - usersA.size || compareNaturally(fileA, fileB));
  const rows = sliceOf(matching, query.get('row'), ROWS_AT_ONCE);
  const involved = [...new Set(rows.items.flatMap(([, users]) => [...users.keys()]))];
  involved.sort((a, b) => compareNaturally(a.name, b.name));
  const agents = sliceOf(involved, query.get('column'), AGENTS_AT_ONCE);
  return {
    isComplete: shown !== undefined && knowsEveryUse(shown),
    agents: { ...agents, items: agents.items.map(({ name }) => name) },
    rows: {
      ...rows,
      items: rows.items.map(([file, users]) => ({
        file,
        users: users.size,
        uses: agents.items.map((built) => useOf(built, users.get(built))),
      })),
    },
  };
}
