// What a team does after adopting a real repository: one fragment for every AGENTS.md, and one rule for three runtimes.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST, project } from '../support/project.js';
import { layOutRepository, readRepository } from '../support/repositories.js';

const NAME = 'workers-sdk';
const SECURITY = '## Security\n\nNever print a token.\n';
const RULE = 'Give each test its own folder.\n';
const RULE_AGENT = `  testing:
    description: How to write tests
    globs: ["packages/**/*.test.ts", "fixtures/**"]
    fragments: [testing.md]
    targets: [cursor, copilot-instructions, claude-rule]
`;

test('an appended fragment reaches every AGENTS.md, and one rule set reaches Cursor, Copilot and Claude Code', () => {
  const app = layOutRepository(NAME, project());
  expect(app.run('adopt', '.').status).toBe(0);
  app.build().commit();
  const changed = () => app.git('diff', '--name-only').split('\n').filter(Boolean).sort();

  const { files } = readRepository(NAME);
  const agentsFiles = Object.keys(files).filter((path) => /(^|\/)AGENTS\.md$/.test(path));
  expect(agentsFiles.length).toBeGreaterThan(5);
  app.write({ 'prompt-sources/security.md': SECURITY });
  app.edit(MANIFEST, '\nagents:\n', '\nappend:\n  - { path: security.md, agents: "*agents-md" }\nagents:\n').build();
  for (const path of agentsFiles) expect(app.read(path)).toBe(`${files[path].trimEnd()}\n\n${SECURITY}`);
  expect(changed()).toEqual([...agentsFiles, MANIFEST].sort());

  app.write({ 'prompt-sources/testing.md': RULE }).edit(MANIFEST, '\nagents:\n', `\nagents:\n${RULE_AGENT}`).build();
  const [cursor, copilot, claude] = [
    '.cursor/rules/testing.mdc',
    '.github/instructions/testing.instructions.md',
    '.claude/rules/testing.md',
  ].map((path) => {
    const [, frontmatter, body] = app.read(path).split(/^---\n/m);
    expect(body).toBe(`\n${RULE}`);
    return frontmatter;
  });
  // Cursor reads its globs bare, not as YAML.
  expect(cursor).toContain('\nglobs: packages/**/*.test.ts,fixtures/**\n');
  expect(parse(copilot).applyTo).toBe('packages/**/*.test.ts,fixtures/**');
  expect(parse(claude).paths).toEqual(['packages/**/*.test.ts', 'fixtures/**']);
  expect(app.run('check').status).toBe(0);
});

test('a named block reaches every AGENTS.md, and leaves no trace when it goes', () => {
  const manifest = (targets) => ({
    [MANIFEST]: `outDir: null\nagents: { security: { fragments: security.md, targets: ${targets} } }\n`,
  });
  const app = layOutRepository(NAME, project()).write({ 'sources/security.md': SECURITY });
  app.write(manifest('{ agents-md: { path: "**/AGENTS.md", managed: security } }')).build();
  const agentsFiles = Object.keys(readRepository(NAME).files).filter((path) => /(^|\/)AGENTS\.md$/.test(path));
  expect(app.git('diff', '--name-only').trim().split('\n').sort()).toEqual(agentsFiles.sort());
  for (const path of agentsFiles) expect(app.read(path)).toContain(`<!-- promptc:start security -->\n${SECURITY}`);
  expect(app.write(manifest('[]')).build().git('diff')).toBe('');
});
