// Seen in Gemini CLI 0.72.0, in a folder that the user trusts.
import { isRecord } from '../../base/collections.js';
import { covers } from '../../base/source-file.js';
import { type Import, type ImportRules, importsOf, oncePerFile } from '../imports.js';
import { within } from '../paths.js';
import type { RepoFile } from '../repo-file.js';
import { textsOf } from '../repository.js';
import type { Runtime } from '../runtime.js';
import { atStart, type Occasion, onReading, type Session, whole } from '../session.js';
import { lacking, list, markdownShelf, shelvesIn, skillShelves } from '../shelves.js';

const TITLE = 'Gemini CLI';
const FILE = 'GEMINI.md';
const AGENTS = { ...markdownShelf('agent', '.gemini/agents'), pattern: /^[^/_][^/]*\.md$/ };
const SKILLS = skillShelves(['.agents', '.gemini'], /^(?:[^/]+\/)?SKILL\.md$/);

/** Gemini CLI pairs backticks over the whole file, and knows no other kind of code. A path ends only at white space. */
export function geminiImportsIn({ text }: Pick<RepoFile, 'text'>): Import[] {
  const rangesOf = (pattern: RegExp): Import[] =>
    Array.from(text.matchAll(pattern), ({ 0: path, index }) => ({
      start: index,
      end: index + path.length,
      paths: [path],
    }));
  const imports = rangesOf(/(?<=(?<![^ \t\n])@)[A-Za-z./][^ \t\n]*/g);
  const code = imports.length ? rangesOf(/(`+)[\s\S]*?\1/g) : [];
  return imports.filter(({ start }) => !covers(code, start));
}

const IMPORTS: ImportRules = {
  runtime: TITLE,
  mostHops: 5,
  isInPlace: true,
  repeats: true,
  importsIn: oncePerFile(geminiImportsIn),
  textOf: ({ text }) => text,
};

function configuredFiles({ repository, start }: Session): string[] {
  const { context } = repository.settings(within(start, '.gemini/settings.json'));
  return isRecord(context) ? textsOf(context.fileName) : [];
}

export const geminiCli: Runtime = {
  name: 'gemini-cli',
  title: TITLE,
  signs: [FILE, '.gemini/settings.json', '.gemini/skills', '.gemini/agents', '.gemini/commands'],
  instructionFiles: [FILE],
  configuredFiles,
  shelves: [...SKILLS, AGENTS],
  load(session) {
    const names = [...new Set([...configuredFiles(session), FILE])];
    const met = new Set<string>();
    const entriesFor = (occasions: readonly Occasion[]): ReturnType<typeof whole>[] =>
      occasions.flatMap((occasion) =>
        names.flatMap((name) => {
          const file = session.open(within(occasion.folder, name));
          if (!file || met.has(file.realPath)) return [];
          met.add(file.realPath);
          return whole(file, occasion);
        }),
      );
    // They are sorted by path, so `Docs/GEMINI.md` comes before `GEMINI.md`.
    const first = entriesFor(session.chain.map(atStart)).sort((a, b) => (a.file.path < b.file.path ? -1 : 1));
    const later = session.touches.flatMap((touch) => entriesFor(session.foldersTo(touch).map(onReading)));
    for (const entry of [...first, ...later])
      for (const each of [entry, ...importsOf(entry, IMPORTS, session)]) session.add(each);
  },
  list: (session) =>
    list(session, shelvesIn([session.start], [...SKILLS, AGENTS]), {
      runtime: TITLE,
      omission(file, kind) {
        // A remote agent's card describes it.
        const isRemote = kind === 'agent' && file.setting('agent_card_url');
        const missing = isRemote ? lacking(file, 'name') : lacking(file, 'name', 'description');
        if (kind === 'agent') return missing ?? { reason: 'it is listed once the user has acknowledged it' };
        // It picks a skill's two keys even out of frontmatter that is not YAML.
        return file.frontmatter && !file.frontmatter.settings ? undefined : missing;
      },
    }),
};
