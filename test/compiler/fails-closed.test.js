// Each kind of slip that would send the model something other than what was meant, with its siblings.
import { compile } from 'promptc';
import { render } from 'promptc/runtime';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const QUIET = 'rules: { flag-unused: off, placeholder-unused: off, var-unused: off, fragment-unused: off }';
const NAMES = 'flags: { admin: false }\nvars: { TEAM_NAME: Payments, STAGE: dev }\nplaceholders: { task: {} }';

async function built(text, { top = NAMES, agent = '', files } = {}) {
  const manifest = `${top}\n${top.includes('rules:') ? '' : QUIET}\nagents:\n  a: { fragments: [a.md], ${agent} }\n`;
  const { diagnostics, agents } = await compile({ files: { [MANIFEST]: manifest, 'sources/a.md': text, ...files } });
  const fileEnding = (name) => agents[0]?.outputs.find(({ path }) => path.endsWith(name))?.content;
  return {
    text: agents[0]?.text,
    found: diagnostics.map(({ severity, code }) => `${severity} ${code}`),
    said: diagnostics.map(({ message, help }) => `${message}\n${help}`).join('\n'),
    fileEnding,
  };
}

const fenced = (text) => `\`\`\`\n${text}\n\`\`\`\n`;

describe('a condition that would not be read', () => {
  test.each([
    ['<!-- (c) Acme -->\n---\nwhen: admin\n---', 'frontmatter-misplaced'],
    ['\u200b---\nwhen: admin\n---', 'frontmatter-misplaced'],
    ['# Rules\n\n---\nunless: admin\n---', 'frontmatter-misplaced'],
    ['---\nwhen：admin\n---', 'frontmatter-misplaced'],
    ['+++\nwhen = "admin"\n+++', 'frontmatter-misplaced'],
    ['—\nwhen: { target: cursor }\n—', 'frontmatter-misplaced'],
    ['<!-- promptc: when admin -->', 'frontmatter-misplaced'],
    ['<!-- if: admin -->', 'frontmatter-misplaced'],
    ['---\nFor admins.\nwhen: admin\n---', 'frontmatter-ambiguous'],
    ['---\nwehn: admin\n---', 'frontmatter-misspelt'],
    ['---\nif: admin\n---', 'frontmatter-misspelt'],
    ['---\nonlyIf: admin\n---', 'frontmatter-misspelt'],
    ['---\nskip_if: admin\n---', 'frontmatter-misspelt'],
    ['---\npromptc: { when: admin }\n---', 'frontmatter-invalid'],
    ['{% if admin == "ture" %}{% endif %}', 'flag-value-unknown'],
    ['{{#if admin}}', 'template-foreign'],
    ['{{if .admin}}', 'template-foreign'],
    ['{% if admin %}A{{else}}B{% endif %}', 'template-foreign'],
  ])('is an error: %j', async (head, code) => {
    expect((await built(`${head}\nGUARDED\n`)).found).toEqual([`error ${code}`]);
  });

  test('is text in a sentence, in code, or about something else', async () => {
    const text = `When: admin rights are needed.\n\nwhen: tomorrow\n\n${fenced('when: admin')}`;
    expect(await built(text)).toMatchObject({ text, found: [] });
  });
});

describe("Handlebars' blocks get one error, which says what to write", () => {
  test.each([
    ['{{#if admin}}\nA\n{{else}}\nB\n{{/if}}', '`{% if admin %}`, `{% else %}` and `{% endif %}`'],
    ['{{#unless admin}}A{{/unless}}', '`{% if not admin %}`'],
    ['{{#each users}}{{this}} {{@index}} {{this.name}}{{/each}}', '`{% for item in users %}`'],
    ['{{> safety}}', '`{file:safety.md}`'],
  ])('%j', async (text, advice) => {
    expect(await built(text)).toMatchObject({
      found: ['error template-foreign'],
      said: expect.stringContaining(advice),
    });
  });
});

describe('a tag in code', () => {
  const TAGS = [
    'if admin',
    'if STAGE == "prod"',
    'if task',
    'if OS == "Linux"',
    'if target == "cursor"',
    'if admn',
    'iff admin',
  ];

  test.each(TAGS)('is an error if it names a declared thing: %s', async (tag) => {
    expect((await built(fenced(`{% ${tag} %}`))).found).toEqual(['error tag-ambiguous']);
    expect((await built(`Write \`{% ${tag} %}\`.`)).found).toEqual(['error tag-ambiguous']);
  });

  test("is text if it names another program's things, or has a backslash", async () => {
    const others = fenced('{% if user.admin and target == "prod" %}{% for task in jobs %}');
    expect(await built(others)).toMatchObject({ text: others, found: [] });
    const escaped = await built(fenced('\\{% if admin %}x\\{% endif %}'));
    expect(escaped).toMatchObject({ text: fenced('{% if admin %}x{% endif %}'), found: [] });
  });

  test('is logic with `logic: everywhere` for the project, as are includes, comments and typos', async () => {
    const settings = { top: `${NAMES}\nlogic: everywhere`, files: { 'sources/b.md': 'B\n' } };
    const text = fenced('{% if admin %}\nrm\n{% endif %}\n{# why #}\n{file:b.md} ${HOME}');
    expect(await built(text, settings)).toMatchObject({ text: fenced('B ${HOME}'), found: [] });
    expect((await built(fenced('{{UNHEARD_OF}}'), settings)).found).toEqual(['error placeholder-unknown']);
    const own = await built(`---\npromptc: { logic: prose }\n---\n${fenced('{% if user %}')}`, settings);
    expect(own).toMatchObject({ text: fenced('{% if user %}'), found: [] });
  });

  test('an include of a file that exists is an error there', async () => {
    const files = { 'sources/b.md': 'B\n' };
    expect((await built(fenced('{file:b.md}'), { files })).found).toEqual(['error tag-ambiguous']);
    expect((await built(fenced('{file:other.md}'), { files })).found).toEqual([]);
  });
});

describe('double braces around a declared name', () => {
  test.each(['{{TEAM\\_NAME}}', '{{\u00a0TEAM_NAME\u00a0}}', '<<TEAM\\_NAME>>', '`{{\u3000TEAM_NAME }}`'])(
    'are filled: %j',
    async (text) => {
      expect(await built(text)).toMatchObject({ text: expect.stringMatching(/^`?Payments`?\n$/), found: [] });
    },
  );

  test('a run-time placeholder is written in its clean form', async () => {
    expect((await built('{{GIT\\_STATUS}} {{\u00a0CWD\u00a0}}')).text).toBe('{{GIT_STATUS}} {{CWD}}\n');
  });

  test.each([
    '{{{STAGE}}}',
    '{{ taks }}',
    '{{team-name}}',
    '{{TEAM NAME}}',
    '{{$task}}',
    '{{**STAGE**}}',
    '{{\u200bSTAGE}}',
    '\\{\\{STAGE\\}\\}',
    '｛｛STAGE｝｝',
    '{ { STAGE } }',
    '{STAGE}}',
    '${{STAGE}}',
    '{{ task.title }}',
  ])('are an error in prose and in code: %j', async (text) => {
    for (const each of [text, fenced(text)])
      expect((await built(each)).found).toEqual([expect.stringMatching(/^error/)]);
  });

  test.each([
    ['{{- STAGE -}}', 'dev'],
    ['{{\nSTAGE }}', 'dev'],
    ['{{ "all" if admin else "none" }}', 'none'],
  ])('are filled in prose and in code if they hold an expression: %j', async (typed, text) => {
    expect(await built(`<${typed}>`)).toMatchObject({ text: `<${text}>\n`, found: [] });
    expect(await built(fenced(`<${typed}>`))).toMatchObject({ text: fenced(`<${text}>`), found: [] });
  });

  test('a backslash makes them text', async () => {
    const { text, found } = await built('\\{{{STAGE}}} `\\{{ task.title }}` \\{{#if admin}} `\\{{ taks }}`');
    expect({ text, found }).toEqual({ text: '{{{STAGE}}} `{{ task.title }}` {{#if admin}} `{{ taks }}`\n', found: [] });
  });

  test('objects and the names of other programs are text', async () => {
    const text = `style={{ task: 1 }} {{"admin": true}}\n\n${fenced('{{ date }} {{ user.task }} ${{ env.STAGE }}')}`;
    expect(await built(text)).toMatchObject({ text, found: [] });
  });
});

test.each(['{{customer}}', '{{customer-name}}', '{{$name}}', '{{ items[0] }}', '{{ a.b | c }}'])(
  'the undeclared %s is an error where a program renders the prompt, and otherwise a warning',
  async (text) => {
    expect((await built(text)).found).toEqual([expect.stringMatching(/^warning/)]);
    for (const target of ['module', 'python'])
      expect((await built(text, { agent: `targets: [${target}]` })).found).toEqual([expect.stringMatching(/^error/)]);
  },
);

test.each(['{file:b.md name="x"}', '{file:b.md n=1}', '{file:"b.md"}'])('the include %s is an error', async (text) => {
  expect((await built(text, { files: { 'sources/b.md': 'B' } })).found).toEqual(['error tag-invalid']);
});

describe('notes and comments', () => {
  test.each([
    '{# PRIVATE #}',
    '{#PRIVATE#}',
    '{#\nPRIVATE {% if x %} `\n\n{{CDW}}\n#}',
    '<!-- Promptc: PRIVATE -->',
    '<!-- promptc PRIVATE -->',
    '<!--promptc : PRIVATE -->',
    '<!--- promptc: PRIVATE --->',
    '<!-- promtpc: PRIVATE -->',
    '<!– promptc： PRIVATE –>',
    '        <!-- promptc: PRIVATE -->',
    '\t{# PRIVATE #}',
  ])('are removed: %j', async (note) => {
    expect(await built(`Hi.\n\n${note}\n\nBye.\n`)).toMatchObject({ text: 'Hi.\n\nBye.\n', found: [] });
  });

  test('a minus strips white space, as in Jinja', async () => {
    expect((await built('a \n{#- x -#}\n b')).text).toBe('ab\n');
  });

  test.each(['{{! x }}', '{{!-- x }} y --}}', '{{/* x */}}', '<%# x %>', '<%-- x --%>', '{# x'])(
    'are an error if they cannot be removed: %j',
    async (comment) => {
      expect((await built(`Hi. ${comment}\n`)).found).toEqual([expect.stringMatching(/^error/)]);
    },
  );

  test('what only looks like one stays', async () => {
    const text = '# Top {#top}\n\n${#list} {#if a} `{# x #}` <!-- prompt: x --> `{{! x }}`\n';
    expect(await built(`${text}\\{# y #} {# z #}`)).toMatchObject({ text: `${text}{# y #} \n`, found: [] });
  });
});

describe('a var', () => {
  const text = '{% if V %}on{% else %}off{% endif %} {{V}}';

  test.each(['false', 'False', 'no', 'off', '0'])('of %s is false, and prints as typed', async (value) => {
    expect((await built(text, { top: `vars: { V: ${value} }` })).text).toBe(`off ${value}\n`);
  });

  test('in quotes is text, and so is true', async () => {
    expect((await built(text, { top: 'vars: { V: "false" }' })).text).toBe('on false\n');
  });

  test("is false in a list's record and in `has`, and still defined", async () => {
    const top = 'vars: { V: false, L: [{ n: a, on: false }, { n: b, on: true }] }';
    const loop =
      '{% for i in L %}{% if i.on %}{{i.n}}{% endif %}{% endfor %}{% if V is defined and V == "false" %}!{% endif %}';
    expect(
      (await built(`${loop}{file:b.md}`, { top, files: { 'sources/b.md': '---\nwhen: { has: V }\n---\nB' } })).text,
    ).toBe('b!\n');
  });
});

describe('a test on a value that a file cannot know', () => {
  const WINDOWS = '{% if OS == "Windows" %}PowerShell{% else %}bash{% endif %}';
  const top = 'placeholders: { TICKET: {}, NOTES: { list: true } }';

  test.each([
    [WINDOWS, 'targets: [agents-md]'],
    [WINDOWS, 'targets: [kimi-code], description: d'],
    [WINDOWS, ''],
    ['Hi.{% if TICKET %} Close it.{% endif %}', 'targets: [agents-md, module]'],
    ['---\nwhen: { has: TICKET }\n---\nClose it.', 'targets: [agents-md]'],
    ['Hi.{% for n in NOTES %}{{n}}{% endfor %}', 'targets: [agents-md]'],
    ['Hi.{% if "x" in NOTES %}!{% endif %}', 'targets: [agents-md]'],
  ])('is one error: %j with %j', async (text, agent) => {
    expect((await built(text, { top, agent })).found).toEqual(['error placeholder-unsupported']);
  });

  test.each([
    [WINDOWS, 'placeholders: { OS: { default: Linux } }', 'bash\n'],
    [`Hi.{% if target != "agents-md" %}${WINDOWS}{% endif %}`, top, 'Hi.\n'],
    ['Hi.{% if TICKET %} Close {{TICKET}}.{% endif %}', top, 'Hi.\n'],
    ['Hi.{% if NOTES %}{% for n in NOTES %}{{n}}{% endfor %}{% endif %}', top, 'Hi.\n'],
    ['Hi.{% for n in NOTES %}{{n}}{% endfor %}', 'placeholders: { NOTES: { list: true, default: [] } }', 'Hi.\n'],
  ])('is settled in %j with %j', async (text, top, expected) => {
    const { found, fileEnding } = await built(text, { top, agent: 'targets: [agents-md, module]' });
    expect([found, fileEnding('AGENTS.md')]).toEqual([[], expected]);
  });
});

describe('a flag', () => {
  const top = 'flags: { mode: { values: [plan, yolo], runtime: true }, admin: false }';

  test('prints its value, also at run time and in a setting', async () => {
    const { text, fileEnding } = await built('{{mode}} {{admin}}', {
      top,
      agent: 'description: "{{admin}}", targets: [module]',
    });
    const agent = JSON.parse(fileEnding('prompt.json'));
    expect([text, agent.description]).toEqual(['plan false\n', 'false']);
    expect(render(agent, { flags: { mode: 'yolo' } }).text).toBe('yolo false\n');
  });

  test.each(['placeholders: { mode: {} }', 'vars: { admin: x }'])('may not share its name: %s', async (other) => {
    expect((await built('Hi.', { top: `${top}\n${other}` })).found).toEqual(['error manifest-invalid']);
  });
});

describe('a budget for a program', () => {
  const agent = 'budget: 100, targets: [module]';

  test.each(['{{USER_INSTRUCTIONS}}', '{{task}}', '{% if task %}{{task}}{% endif %}'])(
    'needs a bound on %s',
    async (text) => {
      expect(await built(text, { agent })).toMatchObject({
        found: ['error budget-exceeded'],
        said: expect.stringContaining('maxTokens'),
      });
    },
  );

  test('keeps room for short built-ins, and for a default that is longer than its bound', async () => {
    expect((await built('{{CWD}} {{OS}}', { agent })).found).toEqual([]);
    expect((await built('{{CWD}} {{CWD}}', { agent })).found).toEqual(['error budget-exceeded']);
    const top = `placeholders: { D: { maxTokens: 5, default: ${'word '.repeat(200)} } }`;
    expect((await built('{{D}}', { top, agent })).found).toEqual(['error budget-exceeded']);
  });
});

describe('a setting that would not do what it says', () => {
  test.each([
    ['targets: { opencode: { permission: { bash: { "rm *": deny, "*": allow } } } }', 'error permission-shadowed'],
    ['targets: { opencode: { permission: { bash: { "ls *": allow, "*": deny } } } }', 'warning permission-shadowed'],
    ['targets: { opencode: { permission: { write: deny } } }', 'error target-invalid'],
    ['targets: { opencode: { permission: { patch: ask, edit: allow } } }', 'error target-invalid'],
    ['targets: { opencode: { tools: { write: false, edit: true } } }', 'error target-invalid'],
    ['targets: { opencode: { tools: { write: false }, permission: { edit: allow } } }', 'error target-invalid'],
    ['description: "{% if admin %}Deletes{% endif %}"', 'error tag-invalid'],
    ['description: "For {{ STAGE | upper }}"', 'error tag-invalid'],
    ['description: Hi\u{e0041}', 'error hidden-character'],
    ['\n    description: Posts to the #releases room\n   ', 'error comment-cuts-value'],
  ])('%j', async (agent, expected) => {
    expect((await built('Hi.', { agent })).found).toEqual([expected]);
  });

  test('a var without quotes is read as Prettier rewrites it', async () => {
    const agent = 'description: d, targets: { claude-code: { maxTurns: { { TURNS } } } }';
    expect((await built('Hi.', { top: 'vars: { TURNS: 20 }', agent })).fileEnding('agents/a.md')).toContain(
      'maxTurns: 20\n',
    );
  });
});

test('an error that rests on a guess can be allowed by a note, or lowered under `rules`', async () => {
  const text = '{{#if admin}}\n';
  expect(await built(`<!-- promptc: allow template-foreign -->\n${text}`)).toMatchObject({ text, found: [] });
  expect(await built(text, { top: 'rules: { template-foreign: warning }' })).toMatchObject({
    text,
    found: ['warning template-foreign'],
  });
});

test('--fix leaves a name that may be another word', () => {
  const text = '{{DATA}} {{RATE}} {{CMD}} {{IOS}} {{date}} {{CONTACT}} {{FORM}} {{CONTRACTS}}';
  const manifest = 'placeholders: { CONTRACT: {}, FROM: {} }\nagents: { a: { fragments: [a.md] } }\n';
  const app = project({ [MANIFEST]: manifest, 'sources/a.md': `${text} {{CONTRCT}} {{contract}}\n` });
  expect(app.run('check', '--fix').stderr).toContain('did you mean `{{DATE}}`?');
  expect(app.read('sources/a.md')).toBe(`${text} {{CONTRACT}} {{CONTRACT}}\n`);
});

test.each([
  [{ top: 'variables: { A: b }' }, 'did you mean `vars`?'],
  [{ top: 'output: build' }, 'did you mean `outDir`?'],
  [{ top: 'targets: [cursor]' }, '`targets` belongs to an agent'],
  [{ agent: 'targets: [claude]' }, 'did you mean `claude-code`'],
  [{ agent: 'targets: { claude: {} }' }, 'did you mean `claude-code`'],
  [{ agent: 'model: opus' }, '`targets: { claude-code: { model: … } }`'],
])("a newcomer's slip in the manifest gets advice: %j", async (settings, advice) => {
  expect(await built('Hi.', settings)).toMatchObject({
    found: ['error manifest-invalid'],
    said: expect.stringContaining(advice),
  });
});

describe('text that is only text', () => {
  const TEXT = `# Rules\n\n{# a #} {{! b }} {{#if admin}} {{{STAGE}}} <!-- Promptc c --> {{ x[0] }}\n\n${fenced('{% if admin %} \\{% if x %} {{ taks }} {file:a.md}')}`;

  test.each([
    ['import', 'prose'],
    ['adopt', 'prose'],
    ['import', 'everywhere'],
    ['adopt', 'everywhere'],
  ])('%s keeps it, in a project with logic in %s', (command, logic) => {
    const manifest = `${NAMES}\nlogic: ${logic}\n${QUIET}\nagents:\n  a: { fragments: [a.md] }\n`;
    const app = project({ [MANIFEST]: manifest, 'sources/a.md': 'Hi.\n', 'AGENTS.md': TEXT });
    expect(app.run(command, 'AGENTS.md')).toMatchObject({ status: 0 });
    expect(app.build('--strict').read('AGENTS.md')).toBe(TEXT);
  });

  test('pull keeps it', () => {
    const manifest = `${NAMES}\n${QUIET}\nagents:\n  a: { fragments: [a.md], targets: [agents-md] }\n`;
    const app = project({ [MANIFEST]: manifest, 'sources/a.md': '# Rules\n' }).build();
    expect(app.write({ 'AGENTS.md': TEXT }).run('pull')).toMatchObject({ status: 0 });
    expect(app.build('--strict').read('AGENTS.md')).toBe(TEXT);
  });

  test('what a note allowed before adopt stays allowed', () => {
    const text = '<!-- promptc: allow link-broken -->\n[a](x.md)\n\n[b](y.md)\n';
    const app = project({ 'AGENTS.md': text });
    app.run('adopt', '.');
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'link-broken', line: 4 }]);
    expect(app.read('AGENTS.md')).toBe(text);
  });
});
