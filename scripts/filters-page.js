// Makes docs/filters.md from the tables that the checker reads.

const INTRO = `<!-- \`npm run build\` writes this page from src/compiler/language/. -->

# Filters, methods and tests

These are all that an [expression](fragments.md#expressions) can call. Each means what it means in Jinja2, and the tests run
every example in Jinja2, JavaScript and Python. What \`map\`, \`select\`, \`items\` and their like give can be looped over or
joined, but needs \`| list\` before it is printed, as in Jinja2.
`;

const code = (text) => `\`${text.replaceAll('|', '\\|')}\``;

function table(prefix, signatures, spellSignature) {
  const rows = Object.entries(signatures).map(
    ([name, signature]) =>
      `| ${code(prefix + spellSignature(name, signature))} | ${signature.example.map(code).join(' | ')} |\n`,
  );
  return `| name | example | prints |\n|---|---|---|\n${rows.join('')}`;
}

function otherNames(aliases) {
  const pairs = Object.entries(aliases).map(([alias, name]) => `\`${alias}\` for \`${name}\``);
  return `Other names are ${pairs.join(', ')}.`;
}

export function filtersPage({ CALLABLES, spellSignature }) {
  const [filters, methods, tests] = ['filter', 'method', 'test'].map((kind) =>
    CALLABLES.find(({ noun }) => noun === kind),
  );
  const testNames = Object.entries(tests.table).map(([name, signature]) => `\`${spellSignature(name, signature)}\``);
  return `${INTRO}
## Filters

${table('', filters.table, spellSignature)}
${otherNames(filters.aliases)} \`format\` and \`%\` know \`%s\`, \`%d\` and \`%f\`.

## Methods

${table('.', methods.table, spellSignature)}
## Tests

After \`is\`, and in \`select\` and \`reject\`: ${testNames.join(', ')}.
`;
}
