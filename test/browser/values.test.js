import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { ORACLES } from '../support/prompts.js';
import { REVIEW, SMALL } from '../support/review-agent.js';
import { eventually } from '../support/watching.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

const LOOPS = {
  [MANIFEST]: `placeholders:
  SKILLS: { list: [name, path?], maxTokens: 60 }
  TICKET: {}
agents:
  coder: { fragments: [core/rules.md, { path: skills.md, title: Skills }], targets: [module] }
`,
  [RULES]:
    'Work on {{TICKET}} under {{OS}}.\n{% if SKILLS %}\nYou have {% for s in SKILLS %}{{s.name}}; {% endfor %}\n{% else %}\nYou have no skill.\n{% endif %}\n',
  'sources/skills.md':
    '{% for skill in SKILLS %}\n- {{skill.name}}{% if skill.path %} in {{skill.path}}{% endif %}\n{% endfor %}\n',
};

async function openPanel(files, options) {
  const opened = await open(files, options);
  const { page, folder, shown, clipboard } = opened;
  await page.locator('.values summary').click();
  const area = page.getByRole('textbox', { name: 'Values, as JSON' });
  /** The page must show, count and copy what the command gives. */
  const expectAsRendered = async (...args) => {
    const { text, messages } = folder.json('render', ...args);
    const texts = [text, ...messages.map(({ content }) => content)];
    await shown('.line .text').toBe(texts.map((each) => each.replace(/\n$/, '')).join('\n'));
    await shown('.total strong').toBe(
      texts.reduce((sum, each) => sum + ORACLES.o200k_base(each), 0).toLocaleString('en'),
    );
    await page.getByRole('button', { name: /^Cop/ }).click();
    await clipboard().toBe(folder.run('render', ...args).stdout);
  };
  const give = async (agent, values) => {
    await area.fill(JSON.stringify(values));
    folder.write({ 'values.json': JSON.stringify(values) });
    await expectAsRendered(agent, '--values', 'values.json');
  };
  return { ...opened, area, give, expectAsRendered };
}

test('values drive every loop, test and placeholder, as in `render --values`', async () => {
  const { give, shown, faults } = await openPanel(LOOPS);
  await give('coder', { TICKET: 'T-1', SKILLS: [{ name: 'pdf | ps', path: 'a/b' }, { name: 'sql' }] });
  await shown('.prompt').toContain('- pdf | ps in a/b');
  await give('coder', { TICKET: '', SKILLS: [] });
  await shown('.branch[data-state=on]').toContain('else');
  await give('coder', { TICKET: '<b>', SKILLS: Array(40).fill({ name: 'a long name' }) });
  await shown('.values p').toMatch(/^SKILLS was cut to \d+ items of 40/);
  expect(faults).toEqual([]);
});

test('a case fills the panel, and its messages and templates are shown', async () => {
  const { page, area, shown, give, expectAsRendered } = await openPanel(REVIEW);
  for (const name of ['taught', 'again', 'small']) {
    await page.getByRole('combobox', { name: 'case' }).selectOption(name);
    await expectAsRendered('review', '--case', name);
  }
  await shown('.origin > .chip').toBe('user\nassistant');
  expect(JSON.parse(await area.inputValue())).toEqual(SMALL);
  await page.getByRole('switch', { name: 'strict' }).click();
  await expectAsRendered('review', '--case', 'small', '--flag', 'strict');
  await page.getByRole('link', { name: 'Reset flags' }).click();
  await give('review', { ...SMALL, author: { name: 'Cy', team: 'QA' }, few_shot: true });
});

test('a filled sentence links to the line where it was written', async () => {
  const { page, folder, give } = await openPanel(REVIEW);
  await give('review', { ...SMALL, author: { name: 'Cy', team: 'QA' } });
  for (const [text, place] of [
    ['You review code.', 'system.md:1:1'],
    ['a.py', 'review.j2:2:56'],
    ['Tell', 'review.j2:3:33'],
  ]) {
    await page.locator('.sentence', { hasText: text }).click();
    const [file, ...position] = place.split(':');
    const link = `vscode://file${pathToFileURL(folder.path(`sources/${file}`)).pathname}:${position.join(':')}`;
    await eventually(() => page.locator('.source-bar a').first().getAttribute('href')).toBe(link);
  }
});

test('values that do not fit say why, and nothing unfilled can be copied', async () => {
  const { page, area, shown } = await openPanel(LOOPS);
  for (const [json, said] of [
    ['{', 'this is not JSON'],
    ['{"TIKET": "a"}', 'did you mean `TICKET`?'],
    ['{}', '`TICKET` has no value'],
    ['{"TICKET": 1}', 'must be a string'],
  ]) {
    await area.fill(json);
    await shown('.values p').toContain(said);
    expect(await page.locator('.copy').count()).toBe(0);
  }
  await area.fill('');
  await page.getByRole('button', { name: 'Start from an example' }).click();
  await shown('.prompt').toContain('- name in path');
});

test('long values stay out of the address, and last through a reload and an edit', async () => {
  const { page, folder, give, shown, faults } = await openPanel(LOOPS);
  await give('coder', { TICKET: 'A long ticket. '.repeat(3000) });
  expect(page.url().length).toBeLessThan(200);
  await page.reload();
  folder.edit(RULES, 'Work on', 'Mend');
  await shown('.prompt').toContain('Mend A long ticket.');
  expect(faults).toEqual([]);
});

test("a fragment's change is that of the branch that is shown", async () => {
  const { page, folder, shown } = await open({
    [MANIFEST]:
      'flags:\n  model: { values: [claude, gpt-*], runtime: true }\nagents:\n  coder: { fragments: core/rules.md }\n',
    [RULES]: 'Be brief.\n{% if model == "gpt-*" %}\nUse lists.\n{% endif %}\n',
  });
  await page.getByRole('combobox', { name: 'model' }).selectOption('gpt-*');
  folder.edit(RULES, 'Use lists.', 'Use lists. Keep them short.');
  await shown('.origin .chip').toBe('+4');
  await page.getByRole('combobox', { name: 'model' }).selectOption('claude');
  await shown('.origin .chip').toBe('±0');
});
