import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, it } from 'vitest';
import coder from '../../dist/coder/prompt.js';
import { assertWellFormedRequest, blocksOf } from './well-formed.js';

const EXAMPLE = fileURLToPath(new URL('../../docs/examples/long-conversation.js', import.meta.url));
const LIMIT = 200_000;
const TURNS = 200;
const TURNS_PER_REQUEST = 50;
const SOURCE = Array.from({ length: 120 }, (_, n) => `export const total${n} = add(items[${n}].price, tax);\n`).join(
  '',
);

function scriptedCalls(turn) {
  const read = (path) => ({ name: 'read_file', input: { path } });
  if (turn % TURNS_PER_REQUEST === 0) return [];
  if (turn >= 21 && turn <= 24) return [read(`missing-${turn}.js`)];
  if (turn === 40) return [{ name: 'edit_file', input: { path: 'source.js' } }];
  return turn % 7 === 0 ? [read('source.js'), read('source.js')] : [read('source.js')];
}

function scriptedReply(turn) {
  return [
    { type: 'thinking', thinking: 'I should weigh what the last file showed. '.repeat(60), signature: `turn-${turn}` },
    { type: 'text', text: `Turn ${turn}.` },
    ...scriptedCalls(turn).map((call, index) => ({ type: 'tool_use', id: `toolu_${turn}_${index}`, ...call })),
  ];
}

const counts = new Map();
/** Counts the JSON, which is more than the model sees, and each message only the first time it is sent. */
function tokensOf({ system, tools = [], messages }) {
  let total = 0;
  for (const text of [system, tools, ...messages].map((part) => JSON.stringify(part))) {
    if (!counts.has(text)) counts.set(text, countTokens(text));
    total += counts.get(text);
  }
  return total;
}

const turns = [];
const summaryRequests = [];

function answer(request) {
  assertWellFormedRequest(request);
  const tokens = tokensOf(request);
  assert(tokens + request.max_tokens <= LIMIT, `the prompt is too long: ${tokens} tokens`);
  if (!request.tools) {
    summaryRequests.push(request);
    return [{ type: 'text', text: `Summary ${summaryRequests.length}.` }];
  }
  const replies = request.messages.filter(({ role }) => role === 'assistant').map(({ content }) => content);
  const sent = replies.map((_, index) => scriptedReply(turns.length - replies.length + index + 1));
  assert.deepEqual(replies, sent, 'a reply was changed or skipped');
  turns.push({ ...request, tokens });
  return scriptedReply(turns.length);
}

const server = createServer(async (incoming, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  try {
    assert.equal(`${incoming.method} ${incoming.url}`, 'POST /v1/messages');
    const content = answer(await json(incoming));
    const stop_reason = content.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn';
    send(200, { id: 'msg', type: 'message', role: 'assistant', content, stop_reason });
  } catch (error) {
    send(400, { type: 'error', error: { type: 'invalid_request_error', message: error.message } });
  }
});

let folder;

// A refused request ends the example with an error, and so fails every test here.
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'promptc-conversation-'));
  await writeFile(join(folder, 'source.js'), SOURCE);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: 'unused' };
  const run = promisify(execFile)(process.execPath, [EXAMPLE], { cwd: folder, env });
  run.child.stdin.end('Review the source.\n'.repeat(TURNS / TURNS_PER_REQUEST));
  await run;
});

afterAll(async () => {
  server.close();
  await rm(folder, { recursive: true, force: true });
});

it('takes 200 turns within the limit, though together they are far over it', () => {
  expect(turns).toHaveLength(TURNS);
  expect(Math.max(...turns.map(({ tokens }) => tokens))).toBeLessThan(LIMIT);
  expect(TURNS * countTokens(SOURCE)).toBeGreaterThan(LIMIT * 1.5);
});

it('sends the same cached prefix every time', () => {
  expect(turns[0].system[0].cache_control).toEqual({ type: 'ephemeral' });
  expect(new Set(turns.map(({ tools, system }) => JSON.stringify([tools, system[0]]))).size).toBe(1);
});

it('masks old results, with references that lead to them', async () => {
  const marker = turns
    .flatMap(({ messages }) => messages.flatMap(({ content }) => blocksOf(content)))
    .find((block) => block.content?.startsWith('[Old tool result removed'));
  const [, path] = /stored at (.+)]$/.exec(marker.content);
  expect(await readFile(join(folder, path), 'utf8')).toBe(SOURCE);
});

it('compacts to a summary and 5 turns, and archives what went before', async () => {
  const { messages } = turns.find((turn) => blocksOf(turn.messages[0].content)[0].text.includes('Summary 1.'));
  expect(messages.filter(({ role }) => role === 'assistant')).toHaveLength(5);
  expect(summaryRequests[0].messages[0].content).toContain('Review the source.');

  const saved = join(folder, '.conversation');
  const files = await Promise.all((await readdir(saved)).map((name) => readFile(join(saved, name), 'utf8')));
  expect(files.filter((text) => text.startsWith('[{"role":"user"'))).toHaveLength(summaryRequests.length);
});

it('sends each reminder when it is due', () => {
  const firedAfter = (name) => {
    const [opening] = coder.reminders.find((reminder) => reminder.name === name).text;
    const isReminder = ({ text }) => text?.startsWith(`<system-reminder>\n${opening}`);
    return turns.flatMap(({ messages }, turn) => (blocksOf(messages.at(-1).content).some(isReminder) ? [turn] : []));
  };
  expect(firedAfter('stall')).toEqual([23]);
  expect(firedAfter('safe-edit')).toEqual([40]);
  expect(firedAfter('plan-adherence')).toEqual(Array.from({ length: 13 }, (_, index) => 15 * (index + 1)));
  expect(firedAfter('long-conversation').filter((turn) => turn < TURNS_PER_REQUEST)).toHaveLength(1);
});
