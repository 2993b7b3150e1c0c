// The least that any tool must do: read the fragments, join them and write the prompts. CommonJS starts soonest.
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');

const texts = new Map();
const read = (name) => texts.get(name) ?? texts.set(name, readFileSync(`sources/${name}.md`, 'utf8')).get(name);

for (const [agent, names] of JSON.parse(readFileSync('agents.json', 'utf8'))) {
  mkdirSync(`dist/${agent}`, { recursive: true });
  writeFileSync(`dist/${agent}/system_prompt.md`, names.map(read).join('\n'));
}
