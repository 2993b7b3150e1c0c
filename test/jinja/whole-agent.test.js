// smolagents' code agent as one agent: its unchanged templates, used from both languages with strict types.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { spawnPython } from '../support/jinja.js';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

const FOLDER = resolve(process.env.PROMPTC_TEMPLATES ?? join(REPOSITORY, '../shared/templates'), 'smolagents');

const YAML = `
vars: { code_block_opening_tag: <code>, code_block_closing_tag: </code> }
placeholders:
  task: { type: string, maxTokens: 4000 }
  name: { type: string }
  final_answer: { type: string }
  tools: { type: { "*": { to_code_prompt: string } }, maxTokens: 4000 }
  managed_agents: { type: { "*": { name: string, description: string } }, optional: true, maxTokens: 2000 }
  authorized_imports: { type: [string], maxTokens: 200 }
  custom_instructions: { type: string, optional: true, maxTokens: 1000 }
agents:
  code:
    fragments: [code_agent-system_prompt.j2]
    messages: [{ user: code_agent-planning-initial_plan.j2 }]
    templates:
      before_update: code_agent-planning-update_plan_pre_messages.j2
      after_update: code_agent-planning-update_plan_post_messages.j2
      final_answer: code_agent-final_answer-post_messages.j2
      delegate: code_agent-managed_agent-task.j2
      report: code_agent-managed_agent-report.j2
    budget: 32000
    targets: [module, python]
    cases:
      team: { values: team.json }
      replan: { values: team.json, template: after_update }
`;

const TEAM = {
  tools: { add: { to_code_prompt: 'def add(a: int, b: int) -> int: ...' } },
  managed_agents: { web: { name: 'web', description: 'Searches the web.' } },
};
const VALUES = JSON.stringify({ ...TEAM, task: 'Add 2 and 2.', authorized_imports: ['math'] });

const TYPESCRIPT = `import { openaiChatRequest, render, renderTemplate } from 'promptc/runtime';
import agent from './dist/code/prompt.js';
const prompt = render(agent, { values: ${VALUES} });
const replan = renderTemplate(agent, 'after_update', { values: ${JSON.stringify(TEAM)} });
console.log(JSON.stringify([openaiChatRequest(prompt).messages, replan.text, prompt.hash]));
`;

const PYTHON = `import json
from dist.code.prompt import openai_chat_request, render, render_template
prompt = render(${VALUES})
replan = render_template("after_update", ${JSON.stringify(TEAM)})
print(json.dumps([openai_chat_request(prompt)["messages"], replan.text, prompt.hash]))
`;

test('both languages send what the cases show', () => {
  const templates = YAML.match(/\S+\.j2/g).map((name) => name.replace('[', ''));
  const app = project({
    ...Object.fromEntries(templates.map((name) => [`sources/${name}`, readFileSync(join(FOLDER, name), 'utf8')])),
    [MANIFEST]: YAML,
    'sources/team.json': VALUES,
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "nodenext", "types": [] } }',
    'use.ts': TYPESCRIPT,
    'use.py': PYTHON,
  });
  expect(app.json('build')).toMatchObject({ ok: true, diagnostics: [] });
  mkdirSync(app.path('node_modules'));
  symlinkSync(REPOSITORY, app.path('node_modules/promptc'));
  const options = { cwd: app.folder, encoding: 'utf8' };

  expect(spawnSync(join(REPOSITORY, 'node_modules/.bin/tsc'), options)).toMatchObject({ status: 0, stdout: '' });
  expect(spawnPython(['-m', 'mypy', '--strict', '--explicit-package-bases', 'use.py'], options).stdout).toMatch(
    /^Success/,
  );
  const sent = JSON.parse(spawnSync(process.execPath, ['use.js'], options).stdout);
  expect(JSON.parse(spawnPython(['use.py'], options).stdout)).toEqual(sent);

  const [[system, user], replan] = sent;
  expect([system.role, user.role]).toEqual(['system', 'user']);
  expect(user.content).toMatch(/def add[\s\S]*Searches the web[\s\S]*Add 2 and 2/);
  for (const { content } of [system, user]) expect(app.read('dist/code/cases/team.md')).toContain(content);
  expect(app.read('dist/code/cases/replan.md')).toContain(replan);
});
