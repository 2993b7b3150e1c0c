import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { editorIn } from './helpers.js';

const RULE = '.cursor/rules/web.mdc';
const FILES = {
  'CLAUDE.md': 'Read @docs/style.md and [the plan](docs/the%20plan.md#first), then `src/new.ts`.\n',
  [RULE]: '---\ndescription: Web\n---\nSee [it](mdc:src/new.ts).\n',
  '.claude/agents/audit.md': '---\nname: audit\ndescription: Audits\n---\nAudit.\n',
  '.claude/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships\n---\nShip.\n',
  '.github/instructions/ts.instructions.md': '---\ndescription: Types\n---\nType.\n',
  'README.md': 'See [the style](docs/style.md) and `src/old.ts`.\n',
  'docs/style.md': 'Use tabs.\n',
  'docs/the plan.md': 'Plan.\n',
  'src/old.ts': 'export {};\n',
};

function repository() {
  const app = project(FILES).commit();
  app.git('mv', 'src/old.ts', 'src/new.ts');
  return app.commit();
}

test('findings that need the whole repository show as one types, also in an imported file', async () => {
  const editor = await editorIn(repository().folder);
  expect(await editor.open('CLAUDE.md').open('README.md').open('docs/style.md').problems()).toEqual([]);
  editor.type('CLAUDE.md', 'new.ts', 'old.ts');
  editor.type('docs/style.md', 'tabs', '[tabs](tabs.md)');
  editor.open('.claude/agents/audit.md').type('.claude/agents/audit.md', 'Audits', 'Audits\nallowed-tools: Read');
  expect(await editor.problems()).toEqual([
    '.claude/agents/audit.md:4 setting-ignored allowed-tools',
    'CLAUDE.md:1 path-stale src/old.ts',
    'docs/style.md:1 link-broken tabs.md',
  ]);
});

test("frontmatter completes its runtime's keys and values", async () => {
  const editor = await editorIn(repository().folder);
  const offered = async (name, typed) => {
    editor.open(name).type(name, '\n---', `\n${typed}\n---`);
    return (await editor.ask('completion', name, `${typed}‸\n---`)).map(({ label }) => label);
  };
  expect(await offered(RULE, 'gl')).toEqual(['globs', 'alwaysApply']);
  expect(await offered('.github/instructions/ts.instructions.md', 'ap')).toEqual(['name', 'applyTo', 'excludeAgent']);
  expect(await offered('.claude/agents/audit.md', 'color: ')).toContain('purple');
  expect(await offered('.claude/skills/ship/SKILL.md', 'al')).toEqual(
    expect.arrayContaining(['allowed-tools', 'argument-hint']),
  );
});

test('links, imports and paths lead to their files', async () => {
  const editor = await editorIn(repository().folder);
  const target = async (name, marked) =>
    (await editor.ask('definition', name, marked)).map(({ uri }) => editor.nameOf(uri));
  expect(await target('CLAUDE.md', '@docs/st‸yle')).toEqual(['docs/style.md']);
  expect(await target('CLAUDE.md', 'the%20pl‸an')).toEqual(['docs/the plan.md']);
  expect(await target(RULE, 'mdc:src/n‸ew')).toEqual(['src/new.ts']);
  expect(await target('README.md', 'docs/st‸yle')).toEqual([]);
  const links = await editor.ask('documentLink', 'CLAUDE.md', '‸Read');
  expect(links.map((link) => editor.nameOf(link.target))).toEqual(['docs/style.md', 'docs/the plan.md', 'src/new.ts']);
});
