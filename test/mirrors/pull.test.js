import { expect, it } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { CLEAN, cursorRule, mirroring, RULES, SKILLS, skill } from './support.js';

it('an edit of a copy, of its frontmatter or of a side file goes back as it was typed', () => {
  const [source, copy] = ['.claude', '.agents'].map((folder) => `${folder}/skills/pdf`);
  const made = mirroring(SKILLS, { [`${source}/SKILL.md`]: skill('pdf'), [`${source}/a.txt`]: 'A\n' })
    .build()
    .commit();
  const edited = skill('pdf', 'Do it.\n\n{{CWD}} {% if a %} <!-- promptc: b -->\n').replace('Does', 'Fills');
  made.remove('.promptc').write({ [`${copy}/SKILL.md`]: edited, [`${copy}/a.txt`]: 'B\n' });
  expect(made.json('build').codes).toEqual(['output-modified', 'output-modified']);
  expect(made.json('pull')).toMatchObject(CLEAN);
  expect([made.read(`${source}/SKILL.md`), made.read(`${source}/a.txt`)]).toEqual([edited, 'B\n']);
  expect(made.json('check')).toMatchObject(CLEAN);
});

const [SOURCE, COPY] = ['.cursor/rules/a.mdc', '.claude/rules/a.md'];

it("a rule's text and globs go back in the source's own spelling, and its links stay", () => {
  const made = mirroring(RULES, { [SOURCE]: cursorRule('*.ts', 'Use [types](mdc:a.md) here.\n'), 'a.md': '' }).build();
  made.edit(COPY, 'here', 'everywhere').edit(COPY, '  - "*.ts"\n', "  - '*.ts'\n  - '*.tsx'\n");
  expect(made.json('pull')).toMatchObject(CLEAN);
  expect(made.read(SOURCE)).toBe(cursorRule('*.ts,*.tsx', 'Use [types](mdc:a.md) everywhere.\n'));
  expect(made.json('check')).toMatchObject(CLEAN);
});

it('an edit of a copy that was typed by hand is merged with one of its source', () => {
  const files = {
    [SOURCE]: cursorRule('src/**', 'One.\n\nTwo.\n'),
    [COPY]: "---\npaths: ['src/**']\n---\nOne.\n\nTwo.\n",
  };
  const made = mirroring(RULES, files).build().commit().edit(COPY, 'One', 'First').edit(SOURCE, 'Two', 'Second');
  expect(made.json('pull')).toMatchObject(CLEAN);
  expect(made.read(SOURCE)).toBe(cursorRule('src/**', 'First.\n\nSecond.\n'));
  expect(made.build().read(COPY)).toContain('First.\n\nSecond.\n');
});

it('an edit of translated tools is refused, and the manifest stays', () => {
  const files = { '.claude/agents/a.md': '---\nname: a\ndescription: D\ntools: Read\n---\nLook.\n' };
  const made = mirroring('{ from: .claude/agents/*.md, targets: gemini-agent }', files).build();
  const manifest = made.read(MANIFEST);
  expect(made.edit('.gemini/agents/a.md', 'read_file', 'glob').json('pull').diagnostics).toMatchObject([
    { code: 'edit-unmapped', help: expect.stringContaining('.claude/agents/a.md') },
  ]);
  expect(made.read(MANIFEST)).toBe(manifest);
});
