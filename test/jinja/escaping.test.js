import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { compile } from '../../src/index.js';
import { CORPUS, corpusFiles, WITH_TAGS } from '../support/corpus.js';
import { renderWithKimi } from '../support/jinja.js';
import { MANIFEST, REPOSITORY } from '../support/project.js';

// The values hold Jinja's own syntax, which must come out as it went in.
const KIMI = Object.fromEntries(
  ['NOW', 'WORK_DIR', 'WORK_DIR_LS', 'AGENTS_MD', 'SKILLS', 'ADDITIONAL_DIRS_INFO', 'OS', 'SHELL'].map((name) => [
    `KIMI_${name}`,
    `«${name} \${x} {% y %}»`,
  ]),
);
const VALUES = {
  ...KIMI,
  CWD: KIMI.KIMI_WORK_DIR,
  OS: KIMI.KIMI_OS,
  DATE: KIMI.KIMI_NOW,
  USER_INSTRUCTIONS: KIMI.KIMI_AGENTS_MD,
};

const withLf = (text) => text.replace(/\r\n?/g, '\n');

function compileForKimi(sources, agents, settings = {}) {
  const targeted = Object.entries(agents).map(([name, agent]) => [name, { targets: ['kimi-cli'], ...agent }]);
  const files = Object.entries(sources).map(([name, text]) => [`sources/${name}`, text]);
  const manifest = JSON.stringify({ ...settings, agents: Object.fromEntries(targeted) });
  return compile({ files: { ...Object.fromEntries(files), [MANIFEST]: manifest } });
}

function errorsOf({ diagnostics }) {
  return diagnostics.filter(({ severity }) => severity === 'error');
}

/** Loads an agent as Kimi does: the YAML names the template, and adds variables. */
function jobFor({ name, outputs }, variables = {}) {
  const read = (file) => outputs.find(({ path }) => path === join('.kimi/agents', file)).content;
  const { agent } = parse(read(`${name}.yaml`), { version: '1.1' });
  return {
    template: read(agent.system_prompt_path),
    variables: { ...KIMI, ...variables, ...agent.system_prompt_args },
  };
}

/** What Kimi makes of each agent, by name. */
async function renderAgents(sources, agents, settings) {
  const compiled = await compileForKimi(sources, agents, settings);
  expect(errorsOf(compiled)).toEqual([]);
  const results = renderWithKimi(compiled.agents.map((agent) => jobFor(agent)));
  return Object.fromEntries(compiled.agents.map(({ name }, index) => [name, results[index]]));
}

describe('the corpus', () => {
  const paths = corpusFiles().filter((path) => !WITH_TAGS.includes(path));
  const texts = paths.map((path) => readFileSync(join(CORPUS, path), 'utf8'));
  const bodies = texts.map((text) =>
    withLf(text)
      .replace(/^\ufeff/, '')
      .replace(/^\s*---[ \t]*\n(?=\s*[a-z]\w*:)[\s\S]*?\n---[ \t]*(?:\n|$)/, ''),
  );
  const names = Object.keys(VALUES).join('|');
  const placeholder = new RegExp(`<<(${names})>>|\\{\\{(${names})\\}\\}|\\$\\{(KIMI_\\w+)\\}`, 'g');
  const expected = bodies.map((body) =>
    body.trim().replace(placeholder, (_typed, angled, braced, kimi) => VALUES[angled ?? braced ?? kimi]),
  );

  it('renders back to its source text, with only the placeholders filled', async () => {
    const sources = Object.fromEntries(texts.map((text, index) => [`${index}.md`, text]));
    const agents = Object.fromEntries(texts.map((_text, index) => [`a${index}`, { fragments: [`${index}.md`] }]));
    // Other people's templates use names of their own. A user would list them under `literal`, as the errors advise.
    const literal = errorsOf(await compileForKimi(sources, agents))
      .filter(({ code }) => code === 'placeholder-unknown')
      .map(({ message }) => /`(\w+)`/.exec(message)[1]);
    const results = await renderAgents(sources, agents, { literal: [...new Set(literal)] });

    expect(paths.length).toBeGreaterThan(400);
    for (const [index, path] of paths.entries())
      expect.soft(results[`a${index}`], path).toEqual({ text: expected[index] });
  });

  it('holds files that do not survive unescaped', () => {
    const results = renderWithKimi(bodies.map((template) => ({ template, variables: KIMI })));
    expect(results.filter(({ error }) => error).length).toBeGreaterThan(10);
  });
});

describe('literal text', () => {
  it.each([
    '${HOME}',
    '\\${HOME}',
    '$${HOME}',
    '${x:-d}',
    '${#a[@]}',
    '${{ a.b }}',
    '{% x %}',
    '{#id}',
    '{#a} b #}',
    '${1}',
    '${"${"}',
    '  {% raw %}\n${x}\n  {%- endraw -%}\n',
  ])('%j is broken by Kimi as it stands, and whole once built', async (typed) => {
    const text = `\`\`\`sh\n${typed}\n\`\`\``;
    expect(renderWithKimi([{ template: text, variables: KIMI }])).not.toEqual([{ text }]);
    expect(await renderAgents({ 'a.md': text }, { a: { fragments: ['a.md'] } })).toEqual({ a: { text } });
  });

  it('survives for generated text, vars, defaults and neighbouring fragments', async () => {
    // A backtick comes with a letter, since three in a row would open a code fence.
    const atoms = [...'${}%#"\'\\-+ \n\té😀\u2028\u0085\f', '`x', '${', '{%', '%}', '{#', '#}', '${x}', '{% raw %}'];
    const textOf = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    const value = textOf([...atoms, '\r', '\r\n', '${KIMI_OS}', '<<CWD>>']);
    // A backslash before a placeholder, or `${{` around it, would make it text by promptc's own rules. Tags are its own too.
    const plain = textOf(atoms.filter((atom) => atom !== '\\')).map((text) =>
      text.replaceAll('${{', '${ {').replace(/\{(?=[%#])/g, '{ '),
    );
    const name = fc.constantFrom('FIRST', 'SECOND', 'TICKET', 'CWD', 'KIMI_SHELL');
    const fragment = fc.oneof(
      textOf(atoms).map((text) => ({ isLiteral: true, pieces: [{ text }] })),
      fc.tuple(fc.array(fc.tuple(plain, name), { maxLength: 3 }), plain).map(([pairs, last]) => ({
        isLiteral: false,
        pieces: [...pairs.flatMap(([text, name]) => [{ text }, { name }]), { text: last }],
      })),
    );
    const agent = fc.record({
      fragments: fc.array(fragment, { minLength: 1, maxLength: 3 }),
      separator: textOf(atoms),
      vars: fc.record({ FIRST: value, SECOND: value }),
    });
    // Each run is a batch, since starting Python costs far more than rendering.
    const batch = fc.array(agent, { minLength: 1, maxLength: 200, size: 'max' });

    const property = fc.asyncProperty(batch, value, async (cases, fallback) => {
      const sources = { 'start.md': 'Start', 'end.md': 'End' };
      const agents = {};
      const expected = {};
      for (const [index, { fragments, separator, vars }] of cases.entries()) {
        const values = { ...VALUES, FIRST: withLf(vars.FIRST), SECOND: withLf(vars.SECOND), TICKET: withLf(fallback) };
        const files = fragments.map(({ isLiteral, pieces }, position) => {
          const file = `${index}-${position}.md`;
          const body = pieces.map(({ text, name }) => text ?? `<<${name}>>`).join('');
          sources[file] = `---\n${isLiteral ? 'literal: true' : 'category: any'}\n---\n${body}`;
          return file;
        });
        const filled = fragments.map(({ pieces }) => pieces.map(({ text, name }) => text ?? values[name]).join(''));
        agents[`a${index}`] = { fragments: ['start.md', ...files, 'end.md'], trim: false, separator, vars };
        expected[`a${index}`] = { text: ['Start', ...filled, 'End'].join(separator) };
      }
      expect(await renderAgents(sources, agents, { placeholders: { TICKET: { default: fallback } } })).toEqual(
        expected,
      );
    });
    await fc.assert(property, { seed: 20_261, numRuns: 30 });
  });
});

describe("a fragment's logic", () => {
  const agents = { a: { fragments: ['a.md'] } };

  it("runs its tags on Kimi's variables, and keeps its other text", async () => {
    const body =
      '{# gone #}\n{% if KIMI_OS == "Windows" %}\nUse cmd.\n{% else %}\nUse `${SHELL}` on {{OS}}.\n{% endif %}\nEnd';
    const [agent] = (await compileForKimi({ 'a.md': body }, agents)).agents;
    expect(renderWithKimi(['Windows', 'Linux'].map((KIMI_OS) => jobFor(agent, { KIMI_OS })))).toEqual([
      { text: 'Use cmd.\nEnd' },
      { text: 'Use `${SHELL}` on Linux.\nEnd' },
    ]);
  });

  it('leaves a value, a neighbour and a `$` before a tag as text', async () => {
    const sources = {
      'a.md': '<<TAG>> <<SIGN>>{% if OS %}5{% endif %}.',
      'b.md': '\\{% endif %} \\{# kept #}',
    };
    const vars = { TAG: '{% if %}', SIGN: '$' };
    expect(await renderAgents(sources, { a: { fragments: ['a.md', 'b.md'], vars } })).toEqual({
      a: { text: '{% if %} $5.\n\n{% endif %} {# kept #}' },
    });
  });

  it.each([
    ['{% raw %}${x} {% y %}{% endraw %}', '${x} {% y %}'],
    ['{% for KEY, ITEM in [("a", 1), ("b", 2)] if ITEM > 1 %}{% print KEY ~ loop.index %}{% endfor %}', 'b1'],
    ['{% for n in range(2) %}x{% else %}y{% endfor %}', 'xx'],
    ['{% set NAME %}x{% endset %}{% if NAME | length == 1 %}one{% endif %}', 'one'],
    ['({% for c in OS[:3] | list if c != "O" %}{{ loop.index }}{{ c | lower }}{% endfor %})', '(1«2s)'],
    ['{% set size = OS[:5] | length * (1 + 1) %}({{ size if size > 2 and OS is not none }})', '(10)'],
    ['{{ {"O": "}"}[OS[1]] ~ OS[1:3] }}', '}OS'],
    ['{% if "a\\" BB" %}quoted{% endif %}', 'quoted'],
  ])('builds and renders %s', async (body, text) => {
    expect(await renderAgents({ 'a.md': body }, agents)).toEqual({ a: { text } });
  });

  it.each([
    '{% if KIMI_OS %}',
    '{% endif %}',
    '{% else %}',
    '{% endset %}',
    '{% set NAME %}',
    '{% if KIMI_OS %}{% endfor %}',
    '{% for n in range(2) %}{% elif n %}{% endfor %}',
    '{% unless KIMI_OS %}',
    '{% if KIMI_MODEL %}{% endif %}',
    '{% if KIMI_OS %}{% else %}{% elif KIMI_OS %}{% endif %}',
    '{% if debug %}{% endif %}',
    '{% if KIMI_OS',
  ])('is refused at its line when it holds %s, as Jinja2 refuses it', async (tags) => {
    const body = `Text\n${tags}`;
    expect(renderWithKimi([{ template: body, variables: KIMI }])).toEqual([{ error: expect.any(String) }]);
    const [first] = errorsOf(await compileForKimi({ 'a.md': body }, agents));
    expect(first).toMatchObject({ file: 'sources/a.md', line: 2 });
  });
});

it("renders the example's committed Kimi agent with its environment filled in", () => {
  const template = readFileSync(join(REPOSITORY, 'dist/runtimes/.kimi/agents/coder.md'), 'utf8');
  const [{ text }] = renderWithKimi([{ template, variables: KIMI }]);
  expect(text).toContain('git add -- "${file}" && git commit');
  expect(text).toContain(`- Working folder: ${KIMI.KIMI_WORK_DIR}\n- Operating system: ${KIMI.KIMI_OS}`);
});
