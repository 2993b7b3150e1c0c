// Seen in Codex 0.177.3, in a project that the user trusts.
import { type ByteLimit, cutTo } from '../byte-limit.js';
import { within } from '../paths.js';
import { type Settings, textsOf } from '../repository.js';
import type { Runtime } from '../runtime.js';
import { atStart, type Session, whole } from '../session.js';
import { type ListRules, lacking, list, shelvesIn, skillShelves } from '../shelves.js';

export const CODEX_READS_BYTES = 32_768;

const TITLE = 'Codex';
const FILES = ['AGENTS.override.md', 'AGENTS.md'];
const SKILLS = skillShelves(['.codex', '.agents'], /^(?:[^./][^/]*\/){0,6}SKILL\.md$/);

/** A deeper folder's settings prevail. */
function settingsOf({ chain, repository }: Session): Settings {
  return Object.assign({}, ...chain.map((folder) => repository.settings(within(folder, '.codex/config.toml'))));
}

function fallbackNames(session: Session): string[] {
  return textsOf(settingsOf(session).project_doc_fallback_filenames);
}

function limitOf(session: Session): ByteLimit {
  const given = settingsOf(session).project_doc_max_bytes;
  const help = 'shorten the files on the way to it, or raise `project_doc_max_bytes` in .codex/config.toml';
  return { runtime: TITLE, bytes: typeof given === 'number' ? given : CODEX_READS_BYTES, help };
}

const LIST: ListRules = {
  runtime: TITLE,
  keepsNamesakes: true,
  omission(file, _kind, { repository }) {
    if (repository.isLink(file.path))
      return { reason: 'the file is a symbolic link', help: "link the skill's folder instead" };
    if (file.hasByteOrderMark)
      return { reason: 'it starts with a byte order mark', help: 'save it as UTF-8 without one' };
    return lacking(file, 'description');
  },
  detailOf: ({ path }) => `(file: ${path})`,
  reason: 'listed by name',
};

export const codex: Runtime = {
  name: 'codex',
  title: TITLE,
  signs: [...FILES, '.codex', '.agents/skills'],
  instructionFiles: FILES,
  configuredFiles: fallbackNames,
  shelves: SKILLS,
  load(session) {
    const names = [...new Set([...FILES, ...fallbackNames(session)])];
    const limit = limitOf(session);
    let room = limit.bytes;
    for (const folder of session.chain) {
      const [file, ...hidden] = names.flatMap((name) => session.open(within(folder, name)) ?? []);
      if (!file) continue;
      for (const { path } of hidden) session.skip(path, `${file.path} hides it`);
      if (!file.text.trim()) {
        session.skip(file.path, 'it has no text');
        const message = `this file is empty, and ${TITLE} reads it in place of ${hidden[0]?.path}`;
        if (hidden.length) session.faults.push({ kind: 'unloaded', at: file.path, message, help: 'delete it' });
      } else if (limit.bytes === 0) session.skip(file.path, '`project_doc_max_bytes` is 0');
      else {
        const entry = cutTo(whole(file, atStart(folder)), file.bytes, room, limit, session);
        if (entry) session.add(entry);
        room -= file.bytes.length;
      }
    }
  },
  list: (session) => list(session, shelvesIn(session.chain, SKILLS), LIST),
};
