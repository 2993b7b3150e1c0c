// Seen in OpenCode 1.19.5.
import { isGlob } from '../../base/files/glob.js';
import { matcherOf } from '../globs.js';
import { below, follow, within } from '../paths.js';
import type { RepoFile } from '../repo-file.js';
import { textsOf } from '../repository.js';
import type { Runtime } from '../runtime.js';
import { atStart, type Occasion, onReading, type Session, whole } from '../session.js';
import { lacking, list, markdownShelf, shelvesIn, skillShelves } from '../shelves.js';

const TITLE = 'OpenCode';
const FILES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];
const SETTINGS_FILES = ['opencode.json', 'opencode.jsonc'];
const SKILLS = skillShelves(['.opencode', '.agents', '.claude']).flatMap((shelf) =>
  shelf.folder.startsWith('.opencode') ? [shelf, { ...shelf, folder: '.opencode/skill' }] : shelf,
);
const AGENTS = [markdownShelf('agent', '.opencode/agents'), markdownShelf('agent', '.opencode/agent')];

/** Each pattern of `instructions`, with the file that gives it. */
function patternsOf({ chain, repository }: Session): { readonly pattern: string; readonly from: string }[] {
  const folders = [...chain, ...chain.toReversed().map((folder) => within(folder, '.opencode'))];
  return folders
    .flatMap((folder) => SETTINGS_FILES.map((name) => within(folder, name)))
    .flatMap((from) => textsOf(repository.settings(from).instructions).map((pattern) => ({ pattern, from })))
    .filter(({ pattern }) => !/^(?:https?:|[/~])/.test(pattern));
}

function filesMatching(pattern: string, folder: string, session: Session): RepoFile[] {
  const { repository } = session;
  const names = pattern.split('/');
  const fixed = names.some(isGlob) ? names.findIndex(isGlob) : names.length;
  const base = follow(folder, names.slice(0, fixed).join('/'));
  if (base === undefined) return [];
  const test = matcherOf(names.slice(fixed).join('/'));
  const candidates = (): readonly string[] => (base ? repository.filesUnder(base) : [...repository.tree.keys()].sort());
  const paths = fixed === names.length ? [base] : candidates().filter((path) => test(below(base, path)));
  return paths.flatMap((path) => session.open(path) ?? []);
}

export const opencode: Runtime = {
  name: 'opencode',
  title: TITLE,
  signs: [...SETTINGS_FILES, '.opencode'],
  instructionFiles: FILES,
  shelves: [...SKILLS, ...AGENTS],
  load(session) {
    const paths = new Set<string>();
    const add = (file: RepoFile, occasion: Occasion): void => {
      if (!paths.has(file.path)) session.add(whole(file, occasion));
      paths.add(file.path);
    };
    /** The first name that any of the folders has hides the other names in all of them. */
    const addFirstName = (occasions: readonly Occasion[]): void => {
      let hider: RepoFile | undefined;
      for (const name of FILES) {
        const earlier = hider;
        for (const occasion of occasions) {
          const file = session.open(within(occasion.folder, name));
          if (file && earlier) session.skip(file.path, `${earlier.path} hides it`);
          else if (file) add(file, occasion);
          hider ??= file;
        }
      }
    };
    const nearestFirst = session.chain.toReversed();
    addFirstName(nearestFirst.map(atStart));
    for (const { pattern, from } of patternsOf(session))
      for (const folder of nearestFirst)
        for (const file of filesMatching(pattern, folder, session))
          add(file, { ...atStart(folder), reason: `named by \`instructions\` in ${from}` });
    for (const touch of session.touches)
      for (const folder of session.foldersTo(touch).reverse()) addFirstName([onReading(folder)]);
  },
  list: (session) =>
    list(session, shelvesIn(session.chain.toReversed(), [...SKILLS, ...AGENTS]), {
      runtime: TITLE,
      omission(file, kind) {
        if (kind === 'skill') return lacking(file, 'name', 'description');
        return file.setting('mode')?.text === 'primary'
          ? { reason: 'only the user chooses a primary agent' }
          : undefined;
      },
    }),
};
