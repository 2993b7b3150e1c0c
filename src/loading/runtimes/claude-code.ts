// Seen in Claude Code 2.1.358. Where its documents say otherwise, this follows the client.
import { posix } from 'node:path';
import { codeTest } from '../../base/markdown/code.js';
import { inlineBlockAt } from '../../base/markdown/outline.js';
import { covers, type Range, withEdits } from '../../base/source-file.js';
import { anyOf, gitignoreTest, globsIn, matcherOf } from '../globs.js';
import { type Import, type ImportRules, importsOf, oncePerFile, withoutPunctuation } from '../imports.js';
import { below, isUnder, within } from '../paths.js';
import type { RepoFile } from '../repo-file.js';
import { textsOf } from '../repository.js';
import type { Runtime } from '../runtime.js';
import {
  atStart,
  describeScope,
  type Kind,
  type Occasion,
  onReading,
  type Scope,
  type Session,
  scopeOf,
  type Touch,
} from '../session.js';
import {
  descriptionOf,
  filesOn,
  type ListRules,
  lacking,
  list,
  markdownShelf,
  onlyForPeople,
  shelvesIn,
  skillShelves,
  stemOf,
} from '../shelves.js';

const TITLE = 'Claude Code';
const SHARED_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_FILE = 'CLAUDE.local.md';
const OWN_FILES = [...SHARED_FILES, LOCAL_FILE];
const FALLBACK_FILES = ['AGENTS.md', '.claude/AGENTS.md'];
const RULES = markdownShelf('rule', '.claude/rules');
const INVOKED = [...skillShelves(['.claude'], /^[^/]+\/SKILL\.md$/), markdownShelf('command', '.claude/commands')];
const AGENTS = markdownShelf('agent', '.claude/agents');
const MOST_LISTED_CHARACTERS = 1536;

const FRONTMATTER = /^---[ \t]*\n[\s\S]*?---[ \t]*\n?/;
const IMPORT = /(?<=(?:^|\s|[*[])@)(?:[^\s\\\]]|\\ )+/g;
const OPENS_HTML_BLOCK = /^<\/?[a-z][\w-]*(?:\s[^<>\n]{0,200})?>[ \t]*\n/i;
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|mp[34]|woff2?)$/i;

/** Its frontmatter, and the comments that stand as blocks of their own. */
function droppedFrom({ text, outline }: RepoFile): Range[] {
  const bodyStart = FRONTMATTER.exec(text)?.[0].length ?? 0;
  const comments = [...text.matchAll(/^ {0,3}<!--(?:(?!<!--)[\s\S])*?-->\n?/gm)]
    .filter(({ index }) => index >= bodyStart && !covers(outline.codeBlocks, index))
    .map(({ 0: comment, index }) => ({ start: index, end: index + comment.length }));
  return [{ start: 0, end: bodyStart }, ...comments];
}

function textOf(file: RepoFile): string {
  if (!file.text.startsWith('---') && !file.text.includes('<!--')) return file.text;
  const edits = droppedFrom(file).map((range) => ({ ...range, text: '' }));
  return withEdits(file.text, edits);
}

function importsIn(file: RepoFile): Import[] {
  const { text, outline } = file;
  const isCode = codeTest(text, outline);
  const dropped = droppedFrom(file);
  return [...text.matchAll(IMPORT)].flatMap(({ 0: token, index: start }): Import | [] => {
    if (covers(dropped, start) || isCode(start)) return [];
    const path = token.replace(/#.*/, '').replaceAll('\\ ', ' ');
    const blockStart = inlineBlockAt(outline, start)?.start ?? start;
    const isInHtml = OPENS_HTML_BLOCK.test(text.slice(blockStart, start));
    const obstacle = { reason: 'the import stands in a block of HTML', help: 'put a blank line after the tag' };
    const paths = [path, withoutPunctuation(path)];
    return { start, end: start + token.length, paths, obstacle: isInHtml ? obstacle : undefined };
  });
}

function refusalOf(file: RepoFile, { repository, start }: Session): string | undefined {
  if (file.isHuge) return 'it is over 4 MiB';
  const excluded = ['settings.json', 'settings.local.json'].flatMap((name) =>
    textsOf(repository.settings(within(start, `.claude/${name}`)).claudeMdExcludes),
  );
  const absolute = posix.join(repository.top.replaceAll('\\', '/'), file.path);
  return anyOf(excluded.map((glob) => matcherOf(glob)))(absolute) ? '`claudeMdExcludes` leaves it out' : undefined;
}

const IMPORTS: ImportRules = {
  runtime: TITLE,
  mostHops: 4,
  isInPlace: false,
  importsIn: oncePerFile(importsIn),
  textOf,
  refusal(file, session) {
    if (NOT_TEXT.test(file.path)) return 'it is not text';
    if (isUnder(session.start, file.realPath)) return refusalOf(file, session);
    return 'an import from outside the working folder loads only once the user approves it';
  },
};

/** Claude Code mends a value that YAML refuses, but not a list item, and then reads no setting at all. */
export function hasUnreadList({ frontmatter, text }: RepoFile): boolean {
  return frontmatter?.isYaml === false && /^[ \t]*- +\*/m.test(text.slice(0, frontmatter.bodyStart));
}

function pathsOf(file: RepoFile, folder: string): Scope | undefined {
  const globs = hasUnreadList(file) ? [] : globsIn(file.setting('paths'));
  const patterns = globs.map((glob) => glob.replace(/\/\*\*$/, ''));
  if (patterns.every((pattern) => pattern === '**')) return undefined;
  return scopeOf(file, 'paths', globs, folder, gitignoreTest(patterns));
}

/** A rule's `paths` do not hold for its imports, which load with the folder's other files. */
function add(session: Session, file: RepoFile | undefined, occasion: Occasion, kind: Kind, isHeld = false): void {
  if (!file || session.has(file)) return;
  const refusal = refusalOf(file, session);
  const entry = { ...occasion, file, kind, text: textOf(file) };
  if (refusal) session.skip(file.path, refusal);
  else if (!isHeld) session.add(entry);
  for (const imported of refusal ? [] : importsOf(entry, IMPORTS, session))
    if (!session.has(imported.file)) session.add(imported);
}

function addFiles(session: Session, names: readonly string[], occasion: Occasion): void {
  for (const name of names) add(session, session.open(within(occasion.folder, name)), occasion, 'instructions');
}

function addRules(session: Session, occasion: Occasion): void {
  for (const file of filesOn(RULES, occasion.folder, session)) {
    const scope = pathsOf(file, occasion.folder);
    if (scope) session.deferred.set(file.path, `it loads on reading a file that matches ${describeScope(scope)}`);
    add(session, file, occasion, 'rule', scope !== undefined);
    if (!hasUnreadList(file) && (!file.frontmatter || file.frontmatter.settings)) continue;
    const message = `${TITLE} cannot read this frontmatter, so the rule loads in every session`;
    const at = file.setting('paths')?.at ?? file.realPath;
    session.faults.push({ kind: 'scope', at, message, help: 'put each glob in quotes' });
  }
}

function addMatchingRules(session: Session, folder: string, touch: Touch): void {
  for (const file of filesOn(RULES, folder, session)) {
    const scope = session.has(file) ? undefined : pathsOf(file, folder);
    const occasion = scope && session.matching(scope, folder, touch);
    if (occasion) add(session, file, occasion, 'rule');
  }
}

function ownFileIn(folders: readonly string[], session: Session): string | undefined {
  const paths = folders.flatMap((folder) => OWN_FILES.map((name) => within(folder, name)));
  return paths.flatMap((path) => session.repository.file(path) ?? []).find((file) => !refusalOf(file, session))?.path;
}

/** AGENTS.md counts only where there is no CLAUDE.md: neither at or above the start, nor beside it. */
function addFallbacks(session: Session, occasion: Occasion): void {
  const hider = ownFileIn([occasion.folder, ...session.chain], session);
  if (!hider) addFiles(session, FALLBACK_FILES, occasion);
  for (const path of hider ? FALLBACK_FILES.map((name) => within(occasion.folder, name)) : []) {
    const file = session.open(path);
    if (file && !session.has(file)) session.skip(path, `${hider} hides it`);
  }
}

const LIST: ListRules = {
  runtime: TITLE,
  omission(file, kind, session) {
    if (kind === 'agent') return lacking(file, 'name', 'description');
    const scope = kind === 'skill' ? pathsOf(file, file.path.replace(/\/?\.claude\/skills\/.*/, '')) : undefined;
    if (scope && !session.touches.some((touch) => session.matching(scope, '', touch)))
      return { reason: `it is listed on reading a file that matches ${describeScope(scope)}` };
    return onlyForPeople(file);
  },
  nameOf(file, kind) {
    if (kind === 'agent') return file.setting('name')?.text ?? '';
    if (kind === 'skill') return stemOf(file);
    const shelf = /^.*?\.claude\/commands/.exec(file.path)?.[0] ?? '';
    return below(shelf, file.path).replace(/\.md$/, '').replaceAll('/', ':');
  },
  detailOf(file, kind) {
    const description = descriptionOf(file) || (/\S.*/.exec(file.body)?.[0] ?? '');
    const detail = [description, file.setting('when_to_use')?.text].filter(Boolean).join(' - ');
    return kind === 'agent' ? detail : detail.slice(0, MOST_LISTED_CHARACTERS);
  },
};

export const claudeCode: Runtime = {
  name: 'claude-code',
  title: TITLE,
  signs: ['CLAUDE.md', LOCAL_FILE, '.claude'],
  instructionFiles: [...OWN_FILES, ...FALLBACK_FILES],
  shelves: [RULES, ...INVOKED, AGENTS],
  load(session) {
    for (const occasion of session.chain.map(atStart)) {
      addFiles(session, SHARED_FILES, occasion);
      addRules(session, occasion);
      addFiles(session, [LOCAL_FILE], occasion);
      addFallbacks(session, occasion);
    }
    for (const touch of session.touches) {
      const occasions = session.foldersTo(touch).map(onReading);
      for (const occasion of occasions) {
        addFiles(session, OWN_FILES, occasion);
        addRules(session, occasion);
        addMatchingRules(session, occasion.folder, touch);
      }
      for (const folder of session.chain) addMatchingRules(session, folder, touch);
      for (const occasion of occasions) addFallbacks(session, occasion);
    }
  },
  list(session) {
    const nearestFirst = session.chain.toReversed();
    const touched = session.touches.flatMap((touch) => session.foldersTo(touch));
    const skills = INVOKED.filter(({ kind }) => kind === 'skill');
    list(session, [...shelvesIn(nearestFirst, [...INVOKED, AGENTS]), ...shelvesIn(touched, skills)], LIST);
  },
};
