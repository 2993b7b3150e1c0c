// Two clones of one repository, and what people do in them. Each sentence has a number, by which it is followed.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { ENV, LOCK, MANIFEST, temporaryProject } from './project-folder.js';

export const SOURCES = ['sources/a.md', 'sources/b.md', 'sources/shared.md'];
export const OUTPUTS = ['AGENTS.md', 'api/AGENTS.md'];
const VERBS = ['read', 'test', 'name', 'keep', 'review'];
const SENTENCE = /^[*-] Always \w+ part (\d+)\.$/;

const GIT_ENV = {
  ...ENV,
  GIT_EDITOR: 'true',
  GIT_CONFIG_PARAMETERS: "'gc.auto=0' 'maintenance.auto=false' 'core.fsync=none' 'init.templateDir='",
};

const pick = (items, choice) => items[choice % items.length];

/** The sentences of some texts, as a map from number to line. */
export function sentencesIn(...texts) {
  const lines = texts.flatMap((text) => text.split('\n')).filter((line) => SENTENCE.test(line));
  return new Map(lines.map((line) => [Number(SENTENCE.exec(line)[1]), line]));
}

export class Team {
  /** The sentences that someone deleted, by where they did it. */
  deleted = { source: new Set(), output: new Set() };
  /** Those that a saved buffer lacked or brought back, though no commit shows that the buffer is old. */
  overwritten = new Set();
  #top = temporaryProject();
  #count = 0;
  #seconds = 0;
  #buffers = new Map();
  /** By folder, the sentences whose deletion from a source is in a commit there, or is yet to be committed. */
  #deletions = new Map();

  constructor({ lock, isManaged }) {
    const first = this.#top.inside('first');
    const agent = (name, path) =>
      `  ${name}: { fragments: [${name}.md, shared.md], targets: { agents-md: { path: ${path}, managed: ${isManaged} } } }\n`;
    const fragment = (path) => `# ${path}\n\nIntro.\n\n${[1, 2, 3].map(() => `${this.#sentence()}\n`).join('')}`;
    first.write({
      [MANIFEST]: `lock: ${lock}\noutDir: null\nagents:\n${agent('a', OUTPUTS[0])}${agent('b', OUTPUTS[1])}`,
      ...Object.fromEntries(SOURCES.map((path) => [path, fragment(path)])),
    });
    this.clones = [first, this.#top.inside('second')];
  }

  /** Follows the first build. */
  share() {
    const [first, second] = this.clones;
    this.git(first, 'init', '--initial-branch=main');
    this.commit(first);
    this.git(this.#top, 'clone', '--bare', 'first', 'origin');
    this.git(second, 'clone', '../origin', '.');
  }

  deletionsIn({ folder }) {
    if (!this.#deletions.has(folder)) this.#deletions.set(folder, { committed: [], pending: [] });
    return this.#deletions.get(folder);
  }

  #push(clone) {
    if (this.git(clone, 'push', '../origin', 'HEAD:main') !== undefined)
      this.deletionsIn(this.#top).committed = [...this.deletionsIn(clone).committed];
  }

  close() {
    rmSync(this.#top.folder, { recursive: true, force: true });
  }

  /** Git's output, or undefined if it failed. Each call is a second later, so that a seed gives one order of commits. */
  git(clone, ...args) {
    const date = `${1_700_000_000 + this.#seconds++} +0000`;
    const env = { ...GIT_ENV, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const { status, stdout } = spawnSync('git', args, { cwd: clone.folder, env, encoding: 'utf8' });
    return status === 0 ? stdout : undefined;
  }

  #sentence() {
    return `* Always ${pick(VERBS, ++this.#count)} part ${this.#count}.`;
  }

  commit(clone) {
    this.git(clone, 'add', '--all');
    this.git(clone, 'commit', '--message=work');
    const { committed, pending } = this.deletionsIn(clone);
    committed.push(...pending.splice(0));
  }

  /** Adds, deletes or rewrites one sentence. */
  edit(clone, where, { file, line, change }) {
    const path = pick(where === 'source' ? SOURCES : OUTPUTS, file);
    const lines = clone.read(path).split('\n');
    const places = lines.flatMap((text, index) =>
      SENTENCE.test(text) && lines[index + 2] !== 'Intro.' ? [index] : [],
    );
    if (!places.length) return;
    const index = pick(places, line);
    if (change === 'add') lines.splice(index + 1, 0, this.#sentence());
    else {
      const [old] = lines.splice(index, 1, ...(change === 'rewrite' ? [this.#sentence()] : []));
      const [number] = sentencesIn(old).keys();
      this.deleted[where].add(number);
      if (where === 'source') this.deletionsIn(clone).pending.push(number);
    }
    clone.write({ [path]: lines.join('\n') });
  }

  /** A formatter changes the bullets of the files that it knows. */
  format(clone, { file }) {
    for (const path of pick([SOURCES, OUTPUTS, [...SOURCES, ...OUTPUTS], [...SOURCES, OUTPUTS[0]]], file))
      clone.write({ [path]: clone.read(path).replace(/^\* /gm, '- ') });
  }

  #withNewSentence(text) {
    return text.replace('\nIntro.', () => `\n${this.#sentence()}\n\nIntro.`);
  }

  /** An editor has kept an output since an earlier commit, and saves it with one more sentence. */
  saveCommittedCopy(clone, { file, line }) {
    const path = pick(OUTPUTS, file);
    const old = this.git(clone, 'show', `HEAD~${line % 4}:${path}`);
    if (old) clone.write({ [path]: this.#withNewSentence(old) });
  }

  /** The first call opens an output in an editor, whatever it holds, and the next saves it with one more sentence. */
  openOrSave(clone, { file }) {
    const path = pick(OUTPUTS, file);
    const buffer = this.#buffers.get(clone.path(path));
    if (!this.#buffers.delete(clone.path(path))) return void this.#buffers.set(clone.path(path), clone.read(path));
    const [before, after] = [sentencesIn(clone.read(path)), sentencesIn(buffer)];
    for (const number of [...before.keys(), ...after.keys()])
      if (before.get(number) !== after.get(number)) this.overwritten.add(number);
    clone.write({ [path]: this.#withNewSentence(buffer) });
  }

  /** Throws away what is not committed. */
  restore(clone) {
    this.git(clone, 'checkout', '.');
    this.deletionsIn(clone).pending = [];
  }

  /** Pushes what it can, and starts again from a new clone. */
  cloneAnew(clone, { isShallow }) {
    this.commit(clone);
    this.#push(clone);
    this.deletionsIn(clone).committed = [...this.deletionsIn(this.#top).committed];
    clone.remove('.').inside('.');
    this.git(clone, 'clone', ...(isShallow ? ['--depth=1'] : []), `file://${this.#top.path('origin')}`, '.');
  }

  /** Keeps both sides of a conflict in a source. Outputs and the lock are left to `build`. */
  async #resolve(clone, build) {
    for (const path of SOURCES) {
      const lines = clone.read(path).split('\n');
      const isKept = (line, index) =>
        !/^[<=>]{7}/.test(line) && (!SENTENCE.test(line) || lines.indexOf(line) === index);
      clone.write({ [path]: lines.filter(isKept).join('\n') });
    }
    this.git(clone, 'add', 'sources');
    await build();
    this.git(clone, 'add', ...OUTPUTS, LOCK);
  }

  /** Commits, joins the other clone's work by a merge, a rebase or a squash, and pushes. */
  async sync(clone, { way }, build) {
    this.commit(clone);
    this.git(clone, 'fetch', '../origin', 'main');
    this.deletionsIn(clone).committed.push(...this.deletionsIn(this.#top).committed);
    if (way === 'rebase') {
      let isDone = this.git(clone, 'rebase', 'FETCH_HEAD') !== undefined;
      while (!isDone && clone.has('.git/rebase-merge')) {
        await this.#resolve(clone, build);
        isDone = this.git(clone, 'rebase', '--continue') !== undefined;
      }
    } else {
      if (way === 'squash') this.git(clone, 'reset', '--hard', 'FETCH_HEAD');
      const other = way === 'squash' ? ['--squash', 'ORIG_HEAD'] : ['--no-commit', 'FETCH_HEAD'];
      if (this.git(clone, 'merge', ...other) === undefined) await this.#resolve(clone, build);
      this.git(clone, 'commit', '--message=join');
    }
    this.#push(clone);
  }
}
