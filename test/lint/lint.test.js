import { readdirSync } from 'node:fs';
import { lint } from 'promptc';
import { describe, expect, it } from 'vitest';
import { lintText } from '../../src/api/repository/run-lint.ts';
import { claudeAgent } from '../import/helpers.js';
import { project } from '../support/project.js';

const SKILL = 'skills/pdf/SKILL.md';
const WRONG_CASE = {
  [SKILL]: claudeAgent('pdf', '\nRead [the guide](guide.md).\n').replaceAll('\n', '\r\n'),
  'skills/pdf/Guide.md': 'Text.\n',
};
const placesOf = ({ diagnostics }) => diagnostics.map(({ code, file, line }) => `${file}:${line} ${code}`);

describe('lint', () => {
  it('reports in the originals, with no manifest, and writes nothing', () => {
    const made = project(WRONG_CASE);
    const result = made.json('lint');
    expect(result).toMatchObject({ status: 0, checked: ['skills/pdf/Guide.md', SKILL] });
    expect(result.diagnostics).toMatchObject([
      { code: 'link-broken', file: SKILL, line: 6, agents: [], fix: [{ file: SKILL, line: 6, text: 'Guide.md' }] },
    ]);
    expect(made.run('lint', '--strict').status).toBe(1);
    expect(made.run('lint', '--format', 'github').stdout).toContain(`::warning file=${SKILL},line=6`);
    expect(readdirSync(made.folder)).toEqual(['skills']);
    expect(made.contents()).toEqual(WRONG_CASE);
  });

  it('fixes an original, and keeps its line ends', () => {
    const made = project(WRONG_CASE);
    expect(made.json('lint', '--fix', '--strict')).toMatchObject({ status: 0, written: [SKILL], diagnostics: [] });
    expect(made.contents()).toEqual({ ...WRONG_CASE, [SKILL]: WRONG_CASE[SKILL].replace('guide.md', 'Guide.md') });
  });

  it('does not fix a file that a build writes', () => {
    const made = project(WRONG_CASE);
    made.run('adopt', '.');
    expect(made.build().json('lint', '--fix')).toMatchObject({ written: [], codes: ['link-broken'] });
  });

  it('reports a broken file, and goes on to the others', () => {
    const made = project({
      ...WRONG_CASE,
      '.claude/agents/a.md': '---\nname: a\ndescription: One\ntwo\n---\nText.\n',
      '.claude/agents/b.md': '---\nname: b\n---\nText.\n',
      '.claude/agents/c.md': '---\ndescription: C\n---\nText.\n',
      'AGENTS.md': Buffer.from('caf\xe9', 'latin1'),
    });
    const result = made.json('lint');
    expect([result.status, ...placesOf(result)]).toEqual([
      1,
      '.claude/agents/a.md:3 frontmatter-invalid',
      '.claude/agents/b.md:1 target-invalid',
      '.claude/agents/c.md:1 target-invalid',
      'AGENTS.md:1 encoding-invalid',
      `${SKILL}:6 link-broken`,
    ]);
    expect(JSON.stringify(result.diagnostics)).not.toMatch(/manifest|prompt-sources|promptc-lint/);
  });

  it("takes no text for promptc's syntax, but for a note that allows a warning", () => {
    const text = '{{CWD}} {{TYPO}} {% if x %} {file:a.md}\n\n<!-- promptc: allow link-broken -->\n[a](docs/a.md)\n';
    const made = project({ 'AGENTS.md': text, '.claude/agents/a.md': claudeAgent('a', 'Text.\n', 'when: x\n') });
    made.write({ '.agents/agents/k.md': claudeAgent('k', 'You work in ${cwd}.\n') });
    expect(made.run('lint', '--strict')).toMatchObject({ status: 0, stdout: 'Checked 3 agent files: no problems.\n' });
  });

  it('resolves links from the top of the repository, wherever it runs', async () => {
    const made = project({ 'web/AGENTS.md': '[a](docs/a.md) [b](docs/b.md)\n', 'docs/a.md': '' }).commit();
    expect(made.inside('web').run('lint').stderr).toMatch(/docs\/b\.md.*\n *--> AGENTS\.md:1:20/);
    const result = await lint({ paths: [made.path('web')] });
    expect([result.folder, ...placesOf(result)]).toEqual([made.folder, 'web/AGENTS.md:1 link-broken']);
  });

  it('says so when there is nothing to check, and refuses a path that does not exist', () => {
    const made = project({ 'README.md': 'Hello.\n' });
    expect(made.run('lint').stdout).toMatch(/^Found no agent files/);
    expect(made.json('lint', 'missing')).toMatchObject({ status: 2, codes: ['io-error'] });
  });

  it('says why it left each file, when it checked none', () => {
    const made = project({ '.claude/agents/README.md': 'Our agents.\n' });
    expect(made.run('lint').stdout).toMatch(
      /^Left \.claude\/agents\/README\.md: it is a README.*\nFound no agent files/,
    );
  });

  it('checks the unsaved text of one file', () => {
    const made = project({ ...WRONG_CASE, 'README.md': '' }).commit();
    const unsaved = claudeAgent('pdf', '[a](Guide.md)\n\n[b](docs/none.md)\n');
    expect(placesOf(lintText(made.path(SKILL), unsaved))).toEqual([`${SKILL}:7 link-broken`]);
    expect(lintText(made.path('new/AGENTS.md'), 'Fine.\n')).toEqual({ folder: made.folder, diagnostics: [] });
    expect(lintText(made.path('README.md'), '[b](docs/none.md)\n')).toBeUndefined();
  });
});
