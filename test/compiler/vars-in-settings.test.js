import { describe, expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { found } from '../support/rules.js';
import { compileFiles, splitFrontmatter } from '../support/targets.js';

function build(agent, top = 'vars: { PRODUCT: Acme }', { files } = {}) {
  const manifest = `${top}\nagents:\n  a:\n    fragments: [a.md]\n${agent.replace(/^/gm, '    ')}\n`;
  return compileFiles({ [MANIFEST]: manifest, 'sources/a.md': 'Be brief.\n', ...files });
}

const settingsOf = ({ outputs }, path = '.claude/agents/a.md') => splitFrontmatter(outputs[path]).settings;
const described = (text) => `description: ${text}\ntargets: [claude-code]`;

describe('a var in a setting', () => {
  test("is filled with each agent's own value, and counts as used", async () => {
    const built = await build(described('Helps with {{PRODUCT}}'), 'vars: { PRODUCT: "A: #1" }');
    expect(built.problems).toEqual([]);
    expect(settingsOf(built).description).toBe('Helps with A: #1');
    const { outputs } = await compileFiles({
      [MANIFEST]: `agents:
  base: { abstract: true, fragments: [a.md], description: "For {{PRODUCT}}", targets: [claude-code] }
  a: { extends: base, vars: { PRODUCT: Acme } }
  b: { extends: base, vars: { PRODUCT: Zeta } }`,
      'sources/a.md': 'Be brief.\n',
    });
    const descriptions = ['a', 'b'].map((name) => settingsOf({ outputs }, `.claude/agents/${name}.md`).description);
    expect(descriptions).toEqual(['For Acme', 'For Zeta']);
  });

  test('can give a path, a number, a choice and a list, which are then validated', async () => {
    const agent = `description: Helps
targets:
  claude-code:
    path: "{{DIR}}/a.md"
    maxTurns: {{TURNS}}
    memory: \${SCOPE}
    tools: ["{{BASIC}}", Bash]
    extra: { port: "{{TURNS}}" }`;
    const vars = (scope) => `vars: { DIR: team, TURNS: 3, SCOPE: ${scope}, BASIC: [Read, Grep] }`;
    const built = await build(agent, vars('user'));
    expect(built.problems).toEqual([]);
    expect(settingsOf(built, 'team/a.md')).toMatchObject({
      maxTurns: 3,
      memory: 'user',
      tools: ['Read', 'Grep', 'Bash'],
      port: '3',
    });
    expect(found((await build(agent, vars('world'))).diagnostics)).toEqual(['target-invalid ${SCOPE}']);
  });

  test.each([
    ['"Helps\\twith {{PRODUCT}} and {{PRODUKT}}"', 'placeholder-unknown {{PRODUKT}}'],
    ['Helps with {{PRODUCT}', 'placeholder-malformed {{PRODUCT}'],
    ['Helps {{customer}} with {{PRODUCT}}', 'placeholder-undeclared {{customer}}'],
    ['Helps with {{PRODUCT}} in {{CWD}}', 'placeholder-unsupported {{CWD}}'],
  ])('is checked like a fragment: %s', async (text, problem) => {
    expect(found((await build(described(text))).diagnostics)).toEqual([problem]);
  });

  test("takes a placeholder's default, an escape and `literal`", async () => {
    const top = 'placeholders: { TEAM: { default: core } }\nliteral: [OTHER]';
    const built = await build(described('For {{TEAM}}, not \\{{TEAM}} or {{OTHER}}'), top);
    expect([built.problems, settingsOf(built).description]).toEqual([[], 'For core, not {{TEAM}} or {{OTHER}}']);
  });

  test("leaves a runtime's own syntax, and `verbatim`, alone", async () => {
    const command = 'cat <<EOF >> ${HOME}/${PRODUCT}/${OS} ${{ secrets.PRODUCT }} {{.Id}}';
    const built = await build(`description: Helps
targets:
  claude-code:
    tools: ["Bash(\${HOME}/bin/*)"]
    mcpServers: { db: { command: "${command}", args: ["{{PRODUCT}}"] } }
    verbatim: |
      note: "{{PRODUCT}}"`);
    expect(built.problems).toEqual([]);
    expect(settingsOf(built)).toMatchObject({
      tools: ['Bash(${HOME}/bin/*)'],
      mcpServers: { db: { command, args: ['Acme'] } },
      note: '{{PRODUCT}}',
    });
  });
});

describe("a var in a tool's schema", () => {
  const withSchema = (name) =>
    build(
      'tools: [t]\ntargets: [module]',
      'vars: { PRODUCT: A "B", KINDS: [x, y] }\ntools: { t: { description: t.md, schema: t.json } }',
      {
        files: {
          'sources/t.md': 'Does it.',
          'sources/t.json': JSON.stringify({ type: 'object', properties: { name, kind: { enum: ['{{KINDS}}'] } } }),
        },
      },
    );

  test('is filled, and counts as used', async () => {
    const { problems, outputs } = await withSchema({ description: 'In {{PRODUCT}}', default: '${HOME}', minLength: 1 });
    expect(problems).toEqual([]);
    expect(JSON.parse(outputs['dist/a/prompt.json']).tools[0].schema.properties).toEqual({
      name: { description: 'In A "B"', default: '${HOME}', minLength: 1 },
      kind: { enum: ['x', 'y'] },
    });
  });

  test('cannot be a run-time value', async () => {
    const { diagnostics } = await withSchema({ description: '{{PRODUCT}} in {{CWD}}' });
    expect(found(diagnostics)).toEqual(['placeholder-unsupported {{CWD}}']);
    expect(diagnostics[0].file).toBe('sources/t.json');
  });
});
