// From Cursor's documents of August 2026. The client is closed, and was not run.
import { anyOf, globsIn, matcherOf } from '../globs.js';
import { within } from '../paths.js';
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
  type Touch,
} from '../session.js';
import { descriptionOf, filesOn, list, markdownShelf, onlyForPeople, shelvesIn, skillShelves } from '../shelves.js';

const TITLE = 'Cursor';
const TOP_FILES = ['.cursorrules', 'AGENTS.md', 'CLAUDE.md'];
const RULES = markdownShelf('rule', '.cursor/rules', '.mdc');
const SKILLS = skillShelves(['.cursor', '.agents', '.claude', '.codex']);

function isAlways(file: RepoFile): boolean {
  return file.setting('alwaysApply')?.boolean === true;
}

function globsOf(file: RepoFile, folder: string): Scope | undefined {
  const globs = globsIn(file.setting('globs'));
  const test = anyOf(globs.map((glob) => matcherOf(glob.replace(/^\.?\//, '').replace(/\/$/, '/**'))));
  return globs.length ? scopeOf(file, 'globs', globs, folder, test) : undefined;
}

function doubtAbout(file: RepoFile, folder: string, session: Session): string | undefined {
  if (session.has(file)) return 'Cursor may see that this is a link to a file that it has';
  if (folder && file.path.endsWith('.mdc')) return 'only older guides say that rules in a subfolder load';
  return /(?:^|\s)@[\w.-]*[/.]\w/.test(file.body) ? 'the files that it names with `@` may load too' : undefined;
}

function add(session: Session, file: RepoFile, occasion: Occasion): void {
  const isRule = file.path.endsWith('.mdc');
  const unsure = doubtAbout(file, occasion.folder, session);
  session.add({
    ...occasion,
    file,
    unsure,
    kind: isRule ? 'rule' : 'instructions',
    text: isRule ? file.body : file.text,
  });
}

function addFolder(session: Session, occasion: Occasion): void {
  const { folder } = occasion;
  for (const name of folder ? ['AGENTS.md'] : TOP_FILES) {
    const file = session.open(within(folder, name));
    if (file) add(session, file, occasion);
  }
  if (folder && session.open(within(folder, 'CLAUDE.md')))
    session.skip(within(folder, 'CLAUDE.md'), 'its documents name only the CLAUDE.md at the top, so this is unsure');
  for (const file of filesOn(RULES, folder, session)) {
    const scope = globsOf(file, folder);
    if (isAlways(file)) add(session, file, occasion);
    else if (scope) session.deferred.set(file.path, `it loads with a file that matches ${describeScope(scope)}`);
    else if (descriptionOf(file)) {
      const text = `- ${file.path}: ${descriptionOf(file)}\n`;
      session.add({ file, text, folder, kind: 'rule', when: 'listed', reason: 'listed by description' });
    } else
      session.deferred.set(
        file.path,
        'it has no `alwaysApply`, `globs` or `description`, so it loads only if mentioned',
      );
    if (isAlways(file) && scope && !scope.globs.some((glob) => /^[*/.]+$/.test(glob))) {
      const message = `${TITLE} ignores \`globs\` beside \`alwaysApply: true\`, and adds the rule to every request`;
      const help = 'set `alwaysApply: false`, or remove the globs';
      session.faults.push({ kind: 'scope', at: scope.at, message, help });
    }
    if (!file.frontmatter && !/^---/m.test(file.text)) {
      const message = `${TITLE} loads a rule with no frontmatter only when someone mentions it`;
      const help = 'give it `alwaysApply`, `globs` or a `description`';
      session.faults.push({ kind: 'unloaded', at: file.path, message, help });
    }
  }
}

function addMatchingRules(session: Session, folder: string, touch: Touch): void {
  for (const file of filesOn(RULES, folder, session)) {
    const scope = session.has(file) ? undefined : globsOf(file, folder);
    const occasion = scope && session.matching(scope, folder, touch);
    if (occasion) add(session, file, occasion);
  }
}

export const cursor: Runtime = {
  name: 'cursor',
  title: TITLE,
  signs: ['.cursor', '.cursorrules'],
  instructionFiles: TOP_FILES,
  shelves: [RULES, ...SKILLS],
  load(session) {
    for (const folder of session.chain) addFolder(session, atStart(folder));
    const entered = new Set<string>();
    for (const touch of session.touches) {
      const folders = session.foldersTo(touch);
      for (const folder of folders.filter((each) => !entered.has(each))) {
        entered.add(folder);
        addFolder(session, onReading(folder));
      }
      for (const folder of [...session.chain, ...folders]) addMatchingRules(session, folder, touch);
    }
  },
  list(session) {
    const folders = [...session.chain, ...session.touches.flatMap((touch) => session.foldersTo(touch))];
    list(session, shelvesIn(folders, SKILLS), { runtime: TITLE, omission: onlyForPeople });
  },
};
