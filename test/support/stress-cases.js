// Inputs at and past each limit, and ones made to be slow. The tests check the verdicts, and the benchmark times them.

const MANIFEST = 'prompts.config.yaml';
const MEBIBYTE = 1024 * 1024;
const REFUSED = ['limit-exceeded'];

const range = (count) => Array.from({ length: count }, (_, index) => index);
const fill = (piece, size = 4 * MEBIBYTE - 100) => piece.repeat(Math.floor(size / Buffer.byteLength(piece)));
const numbered = (count, textOf) =>
  Object.fromEntries(range(count).map((index) => [`sources/${index}.md`, textOf(index)]));
const listing = (fragments, more = {}) => ({ [MANIFEST]: JSON.stringify({ agents: { a: { fragments, ...more } } }) });

const fragment = (text, codes = [], more = {}) => ({
  codes,
  files: () => ({ ...listing('a.md', more), 'sources/a.md': text() }),
});
const manifest = (text, codes = REFUSED) => ({ codes, files: () => ({ [MANIFEST]: text(), 'sources/a.md': 'a' }) });
const glob = (pattern, codes) => ({
  codes,
  files: () => ({ ...listing(pattern), [`sources/${'a'.repeat(200)}.md`]: 'a' }),
});

/** An agent with forty run-time flags, whose budget and sections are checked in every branch. */
const logic = (text, codes = []) => ({
  codes,
  files: () => ({
    [MANIFEST]: JSON.stringify({
      vars: { TEN: range(10) },
      flags: Object.fromEntries(range(40).map((index) => [`f${index}`, { runtime: true, default: true }])),
      rules: { 'var-unused': 'off', 'flag-unused': 'off', 'prompt-empty': 'off' },
      agents: {
        a: {
          fragments: 'a.md',
          budget: 10_000_000,
          sections: range(40).map((index) => `h${index}?`),
          targets: ['module'],
        },
      },
    }),
    'sources/a.md': text(),
  }),
});

const comparisons = (count) =>
  range(count)
    .map((index) => `{% if OS == "v${index}" %}a{% endif %}\n`)
    .join('');

function includeChain(length, link, leaf, codes) {
  return {
    codes,
    files: () => ({
      ...listing('0.md'),
      ...numbered(length + 1, (index) => (index < length ? link(`{file:${index + 1}.md}`) : leaf)),
    }),
  };
}

function extendsChain(length) {
  return `agents:\n  a0: { fragments: a.md }\n${range(length)
    .map((index) => `  a${index + 1}: { extends: a${index} }\n`)
    .join('')}`;
}

function entangledFlags(count) {
  const flags = range(count).map((index) => `f${index}`);
  const pairs = flags.flatMap((flag, index) => flags.slice(index + 1).map((other) => ({ when: flag, unless: other })));
  return {
    [MANIFEST]: JSON.stringify({
      flags: Object.fromEntries(flags.map((flag) => [flag, { runtime: true }])),
      agents: {
        a: { fragments: pairs.map((condition, index) => ({ path: `${index}.md`, ...condition })), budget: 10_000 },
      },
    }),
    ...numbered(pairs.length, () => 'word'),
  };
}

export const STRESS_CASES = {
  'double braces that never close': fragment(() => fill('{{ 1 } } ', MEBIBYTE)),
  'a fragment over 4 MiB': fragment(() => 'a'.repeat(4 * MEBIBYTE + 1), REFUSED),
  'a manifest over 4 MiB': manifest(() => `#${'a'.repeat(4 * MEBIBYTE)}`),
  'an output over 16 MiB': {
    codes: REFUSED,
    files: () => ({ ...listing('*.md'), ...numbered(5, () => fill('word\n')) }),
  },
  'an output over 16 MiB only in bytes': {
    codes: REFUSED,
    files: () => ({ ...listing('*.md'), ...numbered(5, () => fill('文件\n')) }),
  },
  'a large var used many times': {
    codes: REFUSED,
    files: () => ({
      [MANIFEST]: `vars: { V: ${fill('a', MEBIBYTE)} }\nagents: { a: { fragments: a.md } }`,
      'sources/a.md': fill('{{V}}', 50_000),
    }),
  },
  'over 50,000 source files': { codes: REFUSED, files: () => ({ ...listing('*.md'), ...numbered(50_001, () => '') }) },
  'includes 32 deep': includeChain(32, (include) => include, 'leaf', []),
  'includes 33 deep': includeChain(33, (include) => include, 'leaf', REFUSED),
  'an include bomb': includeChain(30, (include) => `${include}\n${include}`, 'leaf', REFUSED),
  'an include bomb of empty files': includeChain(30, (include) => include + include, '', ['prompt-empty']),
  'extends 32 deep': manifest(() => extendsChain(32), []),
  'extends 33 deep': manifest(() => extendsChain(33)),
  'an alias bomb': manifest(
    () =>
      `a0: &a0 [x]\n${range(30)
        .map((index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`)
        .join('')}`,
  ),
  'an alias bomb in frontmatter': fragment(
    () =>
      `---\nname: &a0 [x]\n${range(30)
        .map((index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`)
        .join('')}---\na`,
    REFUSED,
  ),
  'YAML nested 50,000 deep': manifest(() => `a: ${'['.repeat(50_000)}${']'.repeat(50_000)}`),
  'a manifest of a million values': manifest(() => `literal: [${fill('a,', 2 * MEBIBYTE)}]`),
  'a manifest of 40,000 unknown keys': manifest(
    () =>
      range(40_000)
        .map((index) => `k${index}: 1\n`)
        .join(''),
    ['manifest-invalid'],
  ),
  'flags entangled in 4,096 cases': { codes: [], files: () => entangledFlags(12) },
  'flags entangled in more': { codes: REFUSED, files: () => entangledFlags(24) },
  'a value compared with over 4,096 texts': logic(() => `a\n${comparisons(5000)}`, REFUSED),
  'all text under 250 conditions': logic(() => comparisons(250)),
  'all text under more': logic(() => comparisons(251), REFUSED),
  'forty independent conditions': logic(() =>
    range(40)
      .map((index) => `{% if f${index} %}\n# h${index}\n\n\`\`\`\nx\n\`\`\`\n{% endif %}\n`)
      .join(''),
  ),
  'branches 100 deep': logic(() => `${'{% if f0 %}'.repeat(100)}a${'{% endif %}'.repeat(100)}`),
  'branches 101 deep': logic(() => `${'{% if f0 %}'.repeat(101)}a${'{% endif %}'.repeat(101)}`, REFUSED),
  'a chain of 20,000 elifs': logic(() => `{% if f0 %}a${'{% elif f1 %}b'.repeat(20_000)}{% endif %}`, REFUSED),
  'a loop bomb': logic(() => `${'{% for a in TEN %}'.repeat(30)}x${'{% endfor %}'.repeat(30)}`, REFUSED),
  'a loop bomb that writes nothing': logic(
    () => `a${'{% for a in TEN %}'.repeat(30)}${'{% endfor %}'.repeat(30)}`,
    REFUSED,
  ),
  'an include bomb of branches that are off': {
    codes: REFUSED,
    files: () => ({
      ...logic(() => '{file:0.md}').files(),
      ...numbered(31, (index) => (index < 30 ? `{file:${index + 1}.md}`.repeat(2) : '{% if not TEN %}a{% endif %}')),
    }),
  },
  'unclosed tags': logic(() => fill('{% a ', MEBIBYTE), ['tag-invalid']),
  'quotes 100 deep': fragment(() => `${'>'.repeat(100)} a`),
  'quotes 101 deep': fragment(() => `${'>'.repeat(101)} a`, REFUSED),
  'lists nested by indentation': fragment(
    () =>
      range(1500)
        .map((depth) => `${'  '.repeat(depth)}- a\n`)
        .join(''),
    REFUSED,
  ),
  'lines of deep lists': fragment(() => fill(`${'- '.repeat(99)}a\n`)),
  'nested emphasis and brackets': fragment(() => fill('*a **[![b ')),
  'unmatched backticks': fragment(
    () =>
      `${range(2500)
        .map((length) => '`'.repeat(length + 1))
        .join(' a ')
        .replace('`', 'a')} {{OS}}`,
  ),
  'one word': fragment(() => fill('a')),
  'one word in another script': fragment(() => fill('文')),
  'only spaces': fragment(() => `a${fill(' ')}a`),
  'only blank lines': fragment(() => `${fill('\n')}a`),
  'unclosed openers': fragment(() => fill('{{a ${{ <<b $<c {file: ')),
  'only backslashes and stars': fragment(() => `${fill('\\*', MEBIBYTE)}\`{{OS}}\`${fill('*', MEBIBYTE)}{{OS}}`),
  'half a million unknown placeholders': fragment(() => fill('{{NOPE}}'), ['placeholder-unknown']),
  'half a million placeholders': fragment(() => fill('{{CWD}} '), REFUSED),
  'many notes': fragment(() => `a${fill('<!--promptc:`-->', MEBIBYTE)}`),
  'many equal headings': fragment(() => fill('# a b\n', MEBIBYTE), ['section-duplicate'], { sections: ['a b'] }),
  'many different headings': fragment(
    () =>
      range(290_000)
        .map((index) => `# h${index}\n`)
        .join(''),
    ['section-missing'],
    { sections: ['other'] },
  ),
  'two million headings': fragment(() => fill('#\n'), REFUSED),
  'a glob of many stars': glob(`${'*a'.repeat(20)}*b.md`, REFUSED),
  'a glob of many alternatives': glob(`${'{a,a}'.repeat(40)}b.md`, REFUSED),
  'a glob of nested repeats': glob('+(+(a|aa))*b.md', ['fragment-missing']),
};
