// Makes docs/diagnostics.md from the codes and the rules, so that the page cannot differ from the product.

const INTRO = `<!-- \`npm run build\` writes this page from src/base/codes.ts and src/rules/. -->

# Diagnostics

Each mistake has a code, as in \`error[placeholder-unknown]\`, and is reported once however many agents it reaches. A run goes on past a mistake and reports all
that it can. A manifest that cannot be parsed hides everything else. A missing file or a faulty entry hides the checks that
need the whole picture, such as missing sections and unused fragments. Later releases may add codes.
`;

const MOST_SHOWN_LINES = 16;

function table(rows) {
  return `| code | raised when |\n|---|---|\n${rows.map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`).join('')}`;
}

function fenced(text, language = '') {
  const lines = text.trimEnd().split('\n');
  const shown = lines.length > MOST_SHOWN_LINES ? [...lines.slice(0, 2), '…', lines.at(-1)] : lines;
  const visible = shown
    .join('\n')
    .replace(/\p{Cf}/gu, (hidden) => `⟨U+${hidden.codePointAt(0).toString(16).toUpperCase()}⟩`);
  const fence = text.includes('```') ? '````' : '```';
  return `${fence}${language}\n${visible}\n${fence}\n`;
}

/** The blocks that show an example, by the file that each stands for. */
function partsOf({ text, files = {}, agent, project }) {
  const yaml = [project, agent && `agents:\n  a:\n${agent.replace(/^/gm, '    ')}`].filter(Boolean).join('\n');
  const parts = [
    ['manifest', yaml && fenced(yaml, 'yaml')],
    ['fragment', text !== undefined && fenced(text, 'markdown')],
    ...Object.entries(files).map(([path, content]) => [
      path,
      content ? `with \`${path}\`:\n\n${fenced(content)}` : `with the file \`${path}\`\n`,
    ]),
  ];
  return new Map(parts.filter(([, block]) => block));
}

function entry({ code, reason, bad, good }) {
  const reported = partsOf(bad[0]);
  const fine = partsOf(good[0]);
  const losesPart = [...reported.keys()].some((name) => !fine.has(name));
  const shown = [...fine].filter(([name, block]) => losesPart || reported.get(name) !== block);
  return [
    `### ${code}\n\n${reason}\n\nReported:\n`,
    ...reported.values(),
    shown.length < fine.size ? 'Corrected:\n' : 'Fine:\n',
    ...shown.map(([, block]) => block),
  ].join('\n');
}

export function diagnosticsPage({ ERRORS, FATAL_ERRORS, ALLOWABLE_ERRORS, WARNINGS }, rules) {
  const rows = (codes, isWanted = () => false) =>
    [
      ...Object.entries(codes).map(([code, summary]) => [code, `\`${code}\``, summary]),
      ...rules.filter(isWanted).map(({ code, summary }) => [code, `[\`${code}\`](#${code})`, summary]),
    ]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map((row) => row.slice(1));
  return [
    INTRO,
    `## Errors\n\n${table(rows(ERRORS, ({ severity, canBeAllowed }) => severity === 'error' && !canBeAllowed))}`,
    'These stop a build too, but you can [allow](checks.md#allowing-a-warning) them where the text is as you mean it:\n',
    table(rows(ALLOWABLE_ERRORS, ({ severity, canBeAllowed }) => severity === 'error' && canBeAllowed)),
    `These mean that the command could not run, and it exits with 2:\n\n${table(rows(FATAL_ERRORS))}`,
    '## Warnings\n\n`rules` in the manifest sets each to `off`, `warning` or `error`.\n',
    table(rows(WARNINGS, ({ severity }) => severity === 'warning')),
    '## Rules\n\n"Corrected" shows only the file that changes, and "Fine" a whole example.\n',
    ...rules.toSorted((a, b) => (a.code < b.code ? -1 : 1)).map(entry),
  ].join('\n');
}
