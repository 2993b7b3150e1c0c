import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS } from '../support/corpus.js';
import { MANIFEST, project } from '../support/project.js';
import { ORACLES } from '../support/prompts.js';

const SECTIONS = [
  'agent_role',
  'search_pattern',
  'critical_rules',
  'tool_use',
  'completion',
  'parallel_exec',
  'output_style',
  'examples',
  'advanced_patterns',
  'system_info',
  'user_instructions',
];
const RESEARCH_SECTIONS = ['agent_role', 'tool_use', 'constraints', 'output_format'];
const TOOLS = readdirSync(join(CORPUS, 'tunacode/tools')).map((file) => file.replace('_prompt.xml', ''));

function tunacode(order = SECTIONS) {
  const manifest = {
    rules: { 'fragment-unused': 'off' },
    tools: Object.fromEntries(TOOLS.map((name) => [name, { description: `tools/${name}_prompt.xml` }])),
    agents: {
      base: { abstract: true, trim: false, separator: '\n\n====\n\n', targets: 'module', budget: { tools: 5000 } },
      main: {
        extends: 'base',
        fragments: order.map((name) => `sections/${name}.xml`),
        sections: SECTIONS,
        tools: TOOLS,
      },
      research: {
        extends: 'base',
        fragments: RESEARCH_SECTIONS.map((name) => `research/${name}.xml`),
        sections: RESEARCH_SECTIONS,
        tools: ['read_file', 'grep'],
      },
    },
  };
  const app = project({ [MANIFEST]: JSON.stringify(manifest, undefined, 2) });
  for (const folder of ['sections', 'research', 'tools']) {
    for (const name of readdirSync(join(CORPUS, 'tunacode', folder)))
      app.write({ [`sources/${folder}/${name}`]: readFileSync(join(CORPUS, 'tunacode', folder, name)) });
  }
  return app;
}

test("the sections compile to the bytes of TunaCode's own composer, beside its research agent and nine tools", () => {
  const app = tunacode();
  const { codes, agents } = app.json('build');
  expect(codes).toEqual([]);
  expect(createHash('sha256').update(app.prompt('main')).digest('hex')).toBe(
    'fa70b241831481ce3628a00521ba3304292eeec871cee488ea90fc6f568b3858',
  );
  expect(app.prompt('research')).toBe(
    RESEARCH_SECTIONS.map((name) => app.read(`sources/research/${name}.xml`)).join('\n\n====\n\n'),
  );
  expect(agents.map(({ tokens }) => tokens)).toEqual(
    ['main', 'research'].map((name) => ORACLES.o200k_base(app.prompt(name))),
  );
  const { tools } = JSON.parse(app.read('dist/main/prompt.json'));
  expect(tools).toHaveLength(9);
  expect(tools.find(({ name }) => name === 'bash').description[0]).toMatch(/^Execute.* && .*\)$/s);
});

test('swapping two sections is section-order', () => {
  expect(tunacode(SECTIONS.with(2, SECTIONS[3]).with(3, SECTIONS[2])).json('build').codes).toEqual(['section-order']);
});

test('a misspelt placeholder is found where it stands', () => {
  expect(
    tunacode().edit('sources/sections/system_info.xml', '{{CWD}}', '{{CDW}}').json('build').diagnostics,
  ).toMatchObject([
    {
      code: 'placeholder-unknown',
      file: 'sources/sections/system_info.xml',
      line: 4,
      column: 22,
      help: expect.stringContaining('{{CWD}}'),
    },
  ]);
});
