import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Dotprompt } from 'dotprompt';

const dotprompt = new Dotprompt({ partialResolver: (name) => readFileSync(`sources/${name}.md`, 'utf8') });

for (const [agent, names] of JSON.parse(readFileSync('agents.json', 'utf8'))) {
  const template = names.map((name) => `{{> ${name}}}\n`).join('\n');
  const { messages } = await dotprompt.render(template, { input: { CWD: '{{CWD}}' } });
  mkdirSync(`dist/${agent}`, { recursive: true });
  writeFileSync(`dist/${agent}/system_prompt.md`, messages[0].content[0].text);
}
