import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CORPUS } from '../support/corpus.js';
import { renderWithKimi } from '../support/jinja.js';
import { project } from '../support/project.js';

const NAMES = ['NOW', 'WORK_DIR', 'WORK_DIR_LS', 'AGENTS_MD', 'SKILLS', 'SHELL'];
const FIXED = Object.fromEntries(NAMES.map((name) => [`KIMI_${name}`, `<${name}>`]));
const MACHINES = ['Linux', 'Windows'].flatMap((os) =>
  ['', '/more'].map((more) => ({ ...FIXED, KIMI_OS: os, KIMI_ADDITIONAL_DIRS_INFO: more })),
);

/** An agent file with its `extend` chain resolved, as Kimi does it. */
function load(file) {
  const { extend, system_prompt_path, system_prompt_args, ...own } = parse(readFileSync(file, 'utf8')).agent;
  const parent = extend ? load(join(dirname(file), extend)) : {};
  return {
    template: system_prompt_path ? readFileSync(join(dirname(file), system_prompt_path), 'utf8') : parent.template,
    args: { ...parent.args, ...system_prompt_args },
    settings: Object.fromEntries(Object.entries({ ...parent.settings, ...own }).filter(([, value]) => value !== null)),
  };
}

function expectSameAgent(originalFile, builtFile) {
  const [original, built] = [originalFile, builtFile].map(load);
  const [wanted, got] = [original, built].map(({ template, args }) =>
    renderWithKimi(MACHINES.map((machine) => ({ template, variables: { ...machine, ...args } }))),
  );
  expect(wanted.filter(({ error }) => error)).toEqual([]);
  expect(wanted[0]).not.toEqual(wanted[2]);
  expect(got).toEqual(wanted);
  expect(built.settings).toEqual(original.settings);
}

test("Kimi's own agents import, rebuild and render to the same text", () => {
  const made = project();
  // The prompt that the sub-agents share names tools that they lack, and one agent file has comments.
  const codes = ['import-incomplete', ...Array(10).fill('tool-unavailable')];
  expect(made.json('import', join(CORPUS, 'kimi-cli'))).toMatchObject({ status: 0, codes });
  made.build();
  for (const name of ['agent', 'coder', 'explore', 'plan'])
    expectSameAgent(join(CORPUS, `kimi-cli/${name}.yaml`), made.path(`.kimi/agents/${name}.yaml`));
});

test('escapes, raw blocks, comments and awkward values render as before', () => {
  const made = project({
    'a.yaml': `version: 1
agent:
  name: a
  tools: ["kimi_cli.tools.file:ReadFile"]
  system_prompt_path: a.md
  system_prompt_args: { SHELLY: "\${HOME} {% x %}", EMPTY: "", MODE: fast }
`,
    'a.md': `On \\\${KIMI_OS}, not {{KIMI_OS}}. {# a note #}\${"{%"} \${"$"}{% if MODE == "fast" %}quick{% endif %}

\${EMPTY}

# Shell

{% raw %}\${PATH} {{CWD}}
# Not a section
{% endraw %}
\`\`\`
$\${SHELLY} \${ KIMI_SHELL }
\`\`\`
# End
<!-- promptc: text --> {file:a.md}
`,
  });
  expect(made.json('import', 'a.yaml')).toMatchObject({ status: 0, codes: [] });
  expectSameAgent(made.path('a.yaml'), made.build().path('.kimi/agents/a.yaml'));
});
