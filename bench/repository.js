// A repository of hand-written skills, for timing `lint`, `adopt` and `pull`.
import { deepStrictEqual, ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ENV as GIT_ENV } from '../test/support/project-folder.js';
import { CLI, timed } from './tools.js';
import { standardWorkload, writeFiles } from './workloads.js';

const BROKEN_LINK = 'See [the notes](notes/missing.md).\n';

/** 40 skills of 7.5 KB, times `scale`. The first has a broken link. */
function skills(scale) {
  const texts = [...standardWorkload(scale).fragments.values()].map((text) => text.replace('{{CWD}}', 'this folder'));
  return Array.from({ length: texts.length / 5 }, (_, index) => {
    const head = `---\nname: skill-${index}\ndescription: Does job ${index}.\n---\n`;
    const body = [...texts.slice(index * 5, index * 5 + 5), 'See [the guide](docs/guide.md).\n'];
    return [`.claude/skills/skill-${index}/SKILL.md`, [head, ...body, ...(index ? [] : [BROKEN_LINK])].join('\n')];
  });
}

export class Repository {
  constructor(scratch, scale) {
    this.folder = mkdtempSync(join(scratch, 'repository-'));
    this.files = skills(scale);
  }

  #run(...args) {
    const run = timed([CLI, ...args, '--format=json'], this.folder);
    return { ...run, result: JSON.parse(run.stdout) };
  }

  #read = (path) => readFileSync(join(this.folder, path), 'utf8');

  #reset() {
    rmSync(this.folder, { recursive: true });
    writeFiles(this.folder, [...this.files, ['docs/guide.md', '# Guide\n']]);
  }

  /** A build must succeed, and leave exactly these files. */
  #verifyBuild(files) {
    ok(this.#run('build').result.ok);
    for (const [path, text] of files) ok(this.#read(path) === text, `${this.folder}: ${path} is wrong`);
  }

  lint() {
    this.#reset();
    const run = this.#run('lint');
    deepStrictEqual(run.result.checked.length, this.files.length);
    deepStrictEqual(
      run.result.diagnostics.map(({ code }) => code),
      ['link-broken'],
    );
    return run;
  }

  adopt() {
    this.#reset();
    const run = this.#run('adopt', '.');
    ok(run.result.ok, run.stdout);
    // Without the originals, the build can only make them from what was adopted.
    for (const [path] of this.files) rmSync(join(this.folder, path));
    this.#verifyBuild(this.files);
    return run;
  }

  #editEveryFourth() {
    const edit = (text, index) => (index % 4 ? text : text.replace('Work in this folder', 'Stay in this folder'));
    const edited = this.files.map(([path, text], index) => [path, edit(text, index)]);
    writeFiles(this.folder, edited);
    return edited;
  }

  /** Follows `adopt`, and finds an edit to every fourth file as CI does: with git, and no `.promptc/`. */
  check() {
    const git = (...args) => execFileSync('git', args, { cwd: this.folder, env: GIT_ENV, stdio: 'pipe' });
    git('init');
    git('add', '--all');
    git('commit', '--message=adopt');
    this.#editEveryFourth();
    rmSync(join(this.folder, '.promptc'), { recursive: true });
    const run = this.#run('check');
    const edited = run.result.diagnostics.filter(({ message }) => message.endsWith('was edited after it was built'));
    deepStrictEqual(edited.length, this.files.length / 4);
    return run;
  }

  /** Follows `check`, and pulls those edits. */
  pull() {
    const edited = this.#editEveryFourth();
    const run = this.#run('pull');
    ok(run.result.ok, run.stdout);
    for (const [path] of edited) rmSync(join(this.folder, path));
    this.#verifyBuild(edited);
    return run;
  }
}
