import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { render } from 'promptc/runtime';
import { expect, test } from 'vitest';
import { imported, manifestOf, refused } from '../import/helpers.js';
import { renderWithJinja, withoutOuterBlankLines } from '../support/jinja.js';
import { project, REPOSITORY } from '../support/project.js';

const FOLDER = resolve(process.env.PROMPTC_TEMPLATES ?? join(REPOSITORY, '../shared/templates'), 'openhands');
const FILES = readdirSync(FOLDER, { recursive: true }).filter((file) => file.endsWith('.j2'));

function originals() {
  return project(
    Object.fromEntries(FILES.map((file) => [`openhands/${file}`, readFileSync(join(FOLDER, file), 'utf8')])),
  );
}

const MODELS = [
  ['model_family == "anthropic_claude"', 'anthropic_claude'],
  ['model_family == "google_gemini"', 'google_gemini'],
  ['model_family == "openai_gpt" and model_variant == "gpt-5"', 'openai_gpt/gpt-5'],
  ['model_family == "openai_gpt" and model_variant == "gpt-5-codex"', 'openai_gpt/gpt-5-codex'],
];
const TAGS = [`{% if ${MODELS[0][0]}`, `{%- elif ${MODELS[1][0]}`, `{%- elif ${MODELS[2][0]}`, '{%- else'];
const CHOICE = MODELS.map(([, file], index) => `${TAGS[index]} -%}\n{% include "model_specific/${file}.j2" %}\n`);

/** All that is done by hand: each include of a computed name becomes a choice among the files that there are. */
const EDITS = [
  [/(?<=include )security_policy_filename/, '"security_policy.j2"'],
  [/\{%- set _imp .*\{%- if _imp_trimmed %\}/s, `{%- if ${MODELS.map(([when]) => when).join(' or ')} %}`],
  [/\{\{ _imp_trimmed \}\}/, `${CHOICE.join('')}{%- endif %}`],
];

const SWITCHES = {
  security_policy_filename: [undefined, 'security_policy.j2'],
  llm_security_analyzer: [undefined, false, true],
  enable_browser: [undefined, false, true],
  cli_mode: [undefined, false, true],
  model_family: [undefined, '', 'anthropic_claude', 'google_gemini', 'openai_gpt', 'other'],
  model_variant: [undefined, 'gpt-5', 'gpt-5-codex', 'other'],
};
const SKILLS = [
  { trigger: 'pdf', content: 'Read it.\n', location: '/skills/pdf' },
  { trigger: 'git', content: '{{ x }}', location: '' },
  { trigger: 'ssh', content: '' },
];
const LISTS = { triggered_agents: [undefined, [], SKILLS], events: [undefined, [], ['one'], ['one', 'two\n']] };

function combinations(switches) {
  return Object.entries(switches).reduce(
    (cases, [name, values]) => cases.flatMap((each) => values.map((value) => ({ ...each, [name]: value }))),
    [{ soul_content: 'Be kind.', plan_structure: '1. Think.\n' }],
  );
}

test('the lines that need a hand are reported', () => {
  const { diagnostics } = refused(originals(), 'openhands');
  expect(diagnostics.map(({ file, line }) => `${basename(file)}:${line}`)).toEqual(
    [83, 137, 139, 141, 146].map((line) => `system_prompt.j2:${line}`),
  );
});

test('the port copies no text, and equals Jinja2 in every combination of its switches', () => {
  const made = originals();
  const main = 'openhands/system_prompt.j2';
  made.write({ [main]: EDITS.reduce((text, [typed, by]) => text.replace(typed, by), made.read(main)) });
  const result = imported(made, 'openhands');
  expect(result.diagnostics.filter(({ code }) => code.startsWith('import-'))).toEqual([]);

  const port = result.written.filter((path) => path.startsWith('sources/'));
  expect(port.length).toBe(FILES.length);
  const [before, after] = [
    FILES.map((file) => readFileSync(join(FOLDER, file), 'utf8')),
    port.map((path) => made.read(path)),
  ].map((texts) =>
    texts
      .flatMap((text) => text.split('\n'))
      .filter((line) => /\w/.test(line) && !/\{[{%]|\{file:/.test(line))
      .sort(),
  );
  expect(after).toEqual(before);

  const names = Object.keys(manifestOf(made).agents);
  expect(names.sort()).toEqual([
    ...['in_context_learning_example', 'in_context_learning_example_suffix', 'skill_knowledge_info'],
    ...['summarizing_prompt', 'system_prompt', 'system_prompt_interactive', 'system_prompt_long_horizon'],
    ...['system_prompt_planning', 'system_prompt_tech_philosophy'],
  ]);
  for (const name of names) {
    const agent = JSON.parse(made.read(`dist/${name}/prompt.json`));
    const cases = combinations(made.read(`openhands/${name}.j2`).includes('{% include') ? SWITCHES : LISTS);
    const expected = renderWithJinja(
      FOLDER,
      cases.map((variables) => ({ file: `${name}.j2`, variables })),
    );
    cases.forEach((values, index) => {
      const flags = { ...values, security_policy_filename: Boolean(values.security_policy_filename) };
      const { text } = render(agent, { values, flags });
      expect(withoutOuterBlankLines(text), `${name} ${JSON.stringify(values)}`).toBe(
        withoutOuterBlankLines(expected[index]),
      );
    });
  }
});
