// Seen in Kimi Code 2.1.0.
import type { Runtime } from '../runtime.js';
import {
  inAnotherSkill,
  lacking,
  list,
  markdownShelf,
  notYaml,
  onlyForPeople,
  shelvesIn,
  skillShelves,
} from '../shelves.js';
import { kimiEntries } from './kimi-cli.js';

const TITLE = 'Kimi Code';
const HOMES = ['.kimi-code', '.agents'];
const SHELVES = [
  ...skillShelves(HOMES, /\/SKILL\.md$|^[^/]+\.md$/),
  ...HOMES.map((home) => markdownShelf('agent', `${home}/agents`)),
];

export const kimiCode: Runtime = {
  name: 'kimi-code',
  title: TITLE,
  signs: ['.kimi-code'],
  instructionFiles: ['.kimi-code/AGENTS.md', 'AGENTS.md', 'agents.md'],
  shelves: SHELVES,
  load(session) {
    for (const entry of kimiEntries(session, '.kimi-code')) session.add(entry);
  },
  list: (session) =>
    list(session, shelvesIn([''], SHELVES), {
      runtime: TITLE,
      omission(file, kind) {
        if (kind === 'agent') return lacking(file, 'description') ?? notYaml(file);
        if (!file.path.endsWith('/SKILL.md')) return notYaml(file) ?? onlyForPeople(file);
        const unread = inAnotherSkill(file, session) ?? lacking(file, 'name', 'description') ?? notYaml(file);
        return unread ?? onlyForPeople(file);
      },
    }),
};
