import { expect, test } from 'vitest';
import { render } from '../../lib/esm/runtime.js';
import { MANIFEST } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

const FILES = {
  [MANIFEST]: `vars:
  LANGUAGES: [Go, Rust]
flags:
  can_edit: false
  has_git: { default: true, runtime: true }
placeholders:
  SHELL: {}
  SKILLS: { list: [name, path?], maxTokens: 30 }
agents:
  coder:
    description: Writes code
    fragments: core/rules.md
    targets: [module]
`,
  [RULES]: `Be brief.{% if SHELL == "pwsh" %} Use PowerShell.{% endif %}
{% if can_edit %}
Edit freely.
{% elif has_git %}
{file:git.md}
{% else %}
Change nothing.
{% endif %}
{% for language in LANGUAGES %}{{language}}{% if not loop.last %}, {% endif %}{% endfor %}.
{% for skill in SKILLS %}
- {{skill.name}}{% if skill.path %} in {{skill.path}}{% endif %}
{% endfor %}
Done.
`,
  'sources/core/git.md': 'Commit often.{% if can_edit %} Push.{% endif %}\n',
};

/** The prompt's lines, with each note on a branch in its place. */
const outline = (page) =>
  eventually(() =>
    page
      .locator('.line, .branch')
      .evaluateAll((rows) =>
        rows.map((row) =>
          row.matches('.line') ? row.textContent : [...row.children].map((part) => part.textContent).join(' | '),
        ),
      ),
  );

test('each branch says whether it is on and why, above its text', async () => {
  const { page, faults, shown } = await open(FILES);
  await outline(page).toEqual([
    'off | if SHELL == "pwsh" | SHELL has another value',
    'Be brief.',
    'off | if can_edit | can_edit=false; decided at build time',
    'on | elif has_git | has_git=true',
    'off | if can_edit | can_edit=false; decided at build time',
    'Commit often.',
    'off | else | an earlier branch is on',
    'varies | if not loop.last | each item decides',
    'Go, Rust.',
    '{% for skill in SKILLS %}',
    'varies | if skill.path | each item decides',
    '- {{skill.name}}{% if skill.path %} in {{skill.path}}{% endif %}',
    '{% endfor %}',
    'Done.',
  ]);
  await shown('.prefix-end + .branch .tag').toBe('if SHELL == "pwsh"');
  await page.getByRole('switch', { name: 'has_git' }).click();
  await shown('.branch[data-state=on]').toBe('onelseno earlier branch is on');
  await shown('.prompt').toContain('Change nothing.');
  expect(await page.locator('.branch', { hasText: 'can_edit' }).count()).toBe(1);
  expect(faults).toEqual([]);
});

test('a tested value has a switch, which gives what the runtime renders', async () => {
  const { folder, page, shown, clipboard } = await open(FILES);
  const shell = page.getByRole('combobox', { name: 'SHELL' });
  expect(await shell.locator('option').allTextContents()).toEqual(['(given)', '(empty)', '(not given)', 'pwsh']);
  await shell.selectOption('pwsh');
  await page.getByRole('combobox', { name: 'SKILLS' }).selectOption('(empty)');
  await shown('.prompt').not.toContain('skill');
  await page.getByRole('button', { name: 'Copy prompt' }).click();
  const compiled = JSON.parse(folder.read('dist/coder/prompt.json'));
  await clipboard().toBe(render(compiled, { values: { SHELL: 'pwsh', SKILLS: [] } }).text);
});

test('the switch is fixed in a target that cannot be given the value', async () => {
  const { page, shown } = await open({
    [MANIFEST]:
      'placeholders: { SHELL: { default: sh } }\nagents:\n  coder: { fragments: core/rules.md, targets: [module, agents-md] }\n',
    [RULES]: 'Be brief.{% if SHELL == "pwsh" %} Use PowerShell.{% endif %}\n',
  });
  const shell = page.getByRole('combobox', { name: 'SHELL' });
  await shell.selectOption('pwsh');
  await shown('.prompt').toContain('Use PowerShell.');
  await page.getByRole('combobox', { name: 'target' }).selectOption('agents-md');
  await shown('.prompt').not.toContain('Use PowerShell.');
  expect(await shell.isDisabled()).toBe(true);
});

test('a file included in a branch is used on a condition', async () => {
  const { page, follow } = await open(FILES);
  await follow('Fragments');
  const uses = await page.locator('tbody .use').evaluateAll((dots) => dots.map(({ dataset }) => dataset.kind));
  expect(uses).toEqual(['conditional', 'always']);
});
