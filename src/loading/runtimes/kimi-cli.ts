// From the source of Kimi CLI 1.49.0, which was not run.
import { join } from 'node:path';
import { type ByteLimit, cutTo } from '../byte-limit.js';
import { within } from '../paths.js';
import type { Runtime } from '../runtime.js';
import { atStart, type Loaded, type Session, whole } from '../session.js';
import { list, shelvesIn, skillShelves } from '../shelves.js';

const TITLE = 'Kimi CLI';
const SKILLS = skillShelves(['.kimi', '.claude', '.codex', '.agents'], /^[^/]+\/SKILL\.md$/);
const LIMIT: ByteLimit = { runtime: TITLE, bytes: 32_768, help: 'shorten it, or the files below it' };

/** Kimi Code finds its files in the same way, with another `ownFolder`. */
export function kimiEntries(session: Session, ownFolder: string): Loaded[] {
  return session.chain.flatMap((folder) => {
    const [own, upper, lower] = [`${ownFolder}/AGENTS.md`, 'AGENTS.md', 'agents.md'].map((name) =>
      session.open(within(folder, name)),
    );
    if (upper && lower) session.skip(lower.path, `${upper.path} hides it`);
    return [own, upper ?? lower].flatMap((file) =>
      file ? { ...whole(file, atStart(folder)), text: file.text.trim() } : [],
    );
  });
}

export const kimiCli: Runtime = {
  name: 'kimi-cli',
  title: TITLE,
  signs: ['.kimi'],
  instructionFiles: ['.kimi/AGENTS.md', 'AGENTS.md', 'agents.md'],
  shelves: SKILLS,
  load(session) {
    // The deepest file is served first. The line above each file, and the blank line after it, count too.
    let room = LIMIT.bytes + '\n\n'.length;
    const deepestFirst = kimiEntries(session, '.kimi').filter(({ text }) => text);
    const kept = deepestFirst.reverse().flatMap((entry) => {
      const bytes = Buffer.from(entry.text);
      room -= Buffer.byteLength(`<!-- From: ${join(session.repository.top, entry.file.path)} -->\n\n\n`);
      const left = cutTo(entry, bytes, room, LIMIT, session);
      room -= bytes.length;
      return left ?? [];
    });
    for (const entry of kept.reverse()) session.add(entry);
  },
  list: (session) => list(session, shelvesIn([''], SKILLS), { runtime: TITLE, omission: () => undefined }),
};
