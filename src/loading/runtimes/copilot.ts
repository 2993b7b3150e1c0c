// Seen in Copilot CLI 1.0.102. VS Code and github.com read much the same files; docs/context.md says how they differ.
import { codeTest } from '../../base/markdown/code.js';
import { anyOf, globsIn, matcherOf } from '../globs.js';
import { type Import, type ImportRules, importsOf, oncePerFile, withoutPunctuation } from '../imports.js';
import { isUnder, nameOf, parentOf, within } from '../paths.js';
import type { RepoFile } from '../repo-file.js';
import type { Runtime } from '../runtime.js';
import {
  atStart,
  describeScope,
  type Occasion,
  onReading,
  type Scope,
  type Session,
  scopeOf,
  whole,
} from '../session.js';
import {
  descriptionOf,
  filesOn,
  inAnotherSkill,
  type ListRules,
  lacking,
  list,
  markdownShelf,
  notYaml,
  onlyForPeople,
  type Shelf,
  shelvesIn,
  skillShelves,
} from '../shelves.js';
import { hasUnreadList } from './claude-code.js';

const TITLE = 'Copilot CLI';
const OWN_FILE = '.github/copilot-instructions.md';
const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
/** `.claude/CLAUDE.md` loads from every folder but the top and the working folder. */
const NESTED_FILES = [OWN_FILE, 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'];
const RULES = [
  markdownShelf('rule', '.github/instructions', '.instructions.md'),
  markdownShelf('rule', '.claude/rules'),
];
const COMMANDS: Shelf = { ...markdownShelf('command', '.claude/commands'), pattern: /^[^/]+\.md$/ };
const AGENTS = [markdownShelf('agent', '.github/agents'), markdownShelf('agent', '.claude/agents')];
const LISTED = [...skillShelves(['.github', '.agents', '.claude']), COMMANDS, ...AGENTS];
const MOST_DESCRIPTION_CHARACTERS = 1024;

function importsIn({ text, outline }: RepoFile): Import[] {
  const isCode = codeTest(text, outline);
  return [...text.matchAll(/(?<=(?<![\w*[])@)[^\s"'`]+/g)]
    .filter(({ index }) => !isCode(index))
    .map(({ 0: token, index }) => {
      const path = withoutPunctuation(token);
      return { start: index, end: index + path.length, paths: [path] };
    });
}

const IMPORTS: ImportRules = {
  runtime: TITLE,
  mostHops: 8,
  isInPlace: true,
  importsIn: oncePerFile(importsIn),
  textOf: ({ text }) => text,
};

/** Either key scopes a rule in either folder. Its globs count from the top, and one with no `/` matches at any depth. */
function scopeIn(file: RepoFile, folder: string): Scope | undefined {
  const key = file.setting('applyTo') ? 'applyTo' : 'paths';
  const globs = hasUnreadList(file) ? [] : globsIn(file.setting(key));
  if (!globs.length || globs.some((glob) => ['**', '**/*', '*'].includes(glob))) return undefined;
  const tests = globs.map((glob) => matcherOf(glob.includes('/') ? glob.replace(/^\.\//, '') : `**/${glob}`));
  const scope = scopeOf(file, key, globs, '', anyOf(tests));
  return { ...scope, matches: (path) => isUnder(folder, path) && scope.matches(path) };
}

/** It finds these files in any case. */
function openInAnyCase(session: Session, path: string): RepoFile | undefined {
  const isIt = (name: string): boolean => name.toLowerCase() === nameOf(path).toLowerCase();
  const name = session.repository.find(path) ? nameOf(path) : session.repository.namesIn(parentOf(path)).find(isIt);
  return name ? session.open(within(parentOf(path), name)) : undefined;
}

class Loader {
  readonly #session: Session;
  /** Each file that has loaded in its own right, by its real path, and at the start by its text too. */
  readonly #first = new Map<string, RepoFile>();

  constructor(session: Session) {
    this.#session = session;
  }

  addFiles(names: readonly string[], occasion: Occasion): void {
    const session = this.#session;
    for (const file of names.flatMap((name) => openInAnyCase(session, within(occasion.folder, name)) ?? [])) {
      const keys = [file.realPath, ...(occasion.when === 'start' ? [`\0${file.text.trim()}`] : [])];
      const first = keys.map((key) => this.#first.get(key)).find(Boolean);
      if (first && first !== file) session.skip(file.path, `${first.path} has the same text`);
      if (first) continue;
      for (const key of keys) this.#first.set(key, file);
      const entry = whole(file, occasion);
      const imported = /gemini\.md$/i.test(file.path) ? [] : importsOf(entry, IMPORTS, session);
      for (const each of [entry, ...imported]) session.add(each);
    }
  }

  /** `occasionFor` says whether a rule with this scope, or with none, loads now. */
  addRules(folder: string, occasionFor: (scope: Scope | undefined) => Occasion | undefined): void {
    for (const file of RULES.flatMap((shelf) => filesOn(shelf, folder, this.#session))) {
      if (this.#first.has(file.realPath)) continue;
      const scope = scopeIn(file, folder);
      const occasion = occasionFor(scope);
      if (scope)
        this.#session.deferred.set(file.path, `it loads on reading a file that matches ${describeScope(scope)}`);
      if (!occasion) continue;
      this.#first.set(file.realPath, file);
      const unsure = file.path.includes('.github/') && !file.setting('applyTo') && 'VS Code needs `applyTo` to load it';
      this.#session.add({ ...whole(file, occasion, 'rule'), unsure: unsure || undefined });
    }
  }
}

const LIST: ListRules = {
  runtime: TITLE,
  omission(file, kind, session) {
    if (kind !== 'skill') {
      const omission =
        lacking(file, ...(kind === 'agent' ? ['description'] : [])) ?? notYaml(file) ?? onlyForPeople(file);
      // Claude Code's agents and commands were not written for Copilot, so this is no mistake in them.
      return omission && file.path.includes('.claude/') ? { reason: omission.reason } : omission;
    }
    const unread = inAnotherSkill(file, session) ?? lacking(file) ?? notYaml(file);
    if (unread) return unread;
    const key = 'argument-hint';
    if (file.setting(key)?.node.kind === 'list')
      return { reason: `YAML reads its \`${key}\` as a list`, help: 'put the value in quotes', key };
    if (descriptionOf(file).length > MOST_DESCRIPTION_CHARACTERS)
      return { reason: 'its description is over 1,024 characters', help: 'shorten it', key: 'description' };
    return onlyForPeople(file);
  },
};

export const copilot: Runtime = {
  name: 'copilot',
  title: 'Copilot',
  signs: [OWN_FILE, '.github/instructions', '.github/skills', '.github/agents', '.github/prompts'],
  instructionFiles: NESTED_FILES,
  shelves: [...RULES, ...LISTED],
  load(session) {
    const loader = new Loader(session);
    const ends = [...new Set(['', session.start])].map(atStart);
    for (const occasion of ends) loader.addFiles([OWN_FILE], occasion);
    for (const occasion of ends) loader.addFiles(AGENT_FILES, occasion);
    for (const folder of session.chain.slice(1, -1).reverse()) loader.addFiles(NESTED_FILES, atStart(folder));
    for (const occasion of ends) loader.addRules(occasion.folder, (scope) => (scope ? undefined : occasion));
    for (const touch of session.touches) {
      for (const { folder } of ends)
        loader.addRules(folder, (scope) => scope && session.matching(scope, folder, touch));
      for (const folder of session.foldersTo(touch).reverse()) {
        loader.addFiles(NESTED_FILES, onReading(folder));
        loader.addRules(folder, (scope) => (scope ? session.matching(scope, folder, touch) : onReading(folder)));
      }
    }
  },
  list(session) {
    const places = LISTED.flatMap((shelf) => shelvesIn(session.chain.toReversed(), [shelf]));
    list(session, places, LIST);
  },
};
