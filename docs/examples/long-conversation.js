// A read-only coding agent that stays inside its context window. Each line of standard input is one request.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { createInterface } from 'node:readline';
import Anthropic from '@anthropic-ai/sdk';
import { advise, compact, dueReminders, maskToolResults } from 'promptc/conversation';
import { anthropicSystem, anthropicTools, render } from 'promptc/runtime';
import coder from '../../dist/coder/prompt.js';
import compactor from '../../dist/compact/prompt.js';

const LIMIT = 200_000;
const settings = { model: 'claude-sonnet-4-6', max_tokens: 4096 };
const client = new Anthropic();

const prompt = render(coder, {
  values: {
    CWD: process.cwd(),
    OS: process.platform,
    DATE: new Date().toDateString(),
    GIT_STATUS: '',
    USER_INSTRUCTIONS: '',
  },
  flags: { has_git: false },
});

const textOf = (reply) => reply.content.map((block) => block.text ?? '').join('');

async function save(text) {
  const path = `.conversation/${crypto.randomUUID()}.txt`;
  await mkdir('.conversation', { recursive: true });
  await writeFile(path, text);
  return path;
}

async function runTool({ id, name, input }) {
  const result = { type: 'tool_result', tool_use_id: id };
  try {
    if (name !== 'read_file') throw new Error('Only read_file works in this example.');
    if (!resolve(input.path).startsWith(process.cwd() + sep)) throw new Error('That path is outside the project.');
    return { ...result, content: await readFile(input.path, 'utf8') };
  } catch (error) {
    return { ...result, content: error.message, is_error: true };
  }
}

async function summarise({ prompt: system, transcript }) {
  const messages = [{ role: 'user', content: transcript }];
  return textOf(await client.messages.create({ ...settings, system, messages }));
}

async function makeRoom(messages) {
  const { action } = advise(messages, { prompt, limit: LIMIT, replyTokens: settings.max_tokens });
  if (action === 'continue') return messages;
  if (action === 'mask') return (await maskToolResults(messages, { store: ({ text }) => save(text) })).messages;
  const archive = (history) => save(JSON.stringify(history));
  return (await compact(messages, { prompt: render(compactor).text, summarise, archive })).messages;
}

let messages = [];
let state;
for await (const line of createInterface({ input: process.stdin })) {
  let content = line.trim() ? [{ type: 'text', text: line }] : [];
  while (content.length > 0) {
    messages = await makeRoom([...messages, { role: 'user', content }]);
    const due = dueReminders(messages, { prompt, state });
    state = due.state;
    if (due.blocks.length > 0) messages.push({ role: 'user', content: due.blocks });

    const system = anthropicSystem(prompt);
    const reply = await client.messages.create({ ...settings, system, tools: anthropicTools(prompt.tools), messages });
    messages.push({ role: 'assistant', content: reply.content });
    console.log(textOf(reply));
    content = await Promise.all(reply.content.filter((block) => block.type === 'tool_use').map(runTool));
  }
}
