import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { generateText, jsonSchema } from 'ai';
import OpenAI from 'openai';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { compact, dueReminders, maskToolResults } from '../../src/conversation/index.js';
import { render } from '../../src/runtime/index.js';
import { compiled } from '../runtime/compiled.js';
import { compacting, maskingAll, user, words } from './histories.js';
import { assertWellFormedChat, assertWellFormedItems, assertWellFormedMessages } from './well-formed.js';

const OUTPUT = words(200);
const TURNS = 9;

/** Each endpoint checks the request, and answers with reasoning and two parallel calls. */
const endpoints = {
  '/v1/messages': ({ messages }, ids) => {
    assertWellFormedMessages(messages);
    const content = [
      { type: 'thinking', thinking: 'Hmm.', signature: 'signed' },
      ...ids.map((id) => ({ type: 'tool_use', id, name: 'read', input: {} })),
    ];
    return { type: 'message', role: 'assistant', content, stop_reason: 'tool_use' };
  },
  '/v1/chat/completions': ({ messages }, ids) => {
    assertWellFormedChat(messages);
    const calls = ids.map((id) => ({ type: 'function', id, function: { name: 'read', arguments: '{}' } }));
    const message = { role: 'assistant', content: null, refusal: null, tool_calls: calls };
    return { choices: [{ index: 0, message, finish_reason: 'tool_calls' }] };
  },
  '/v1/responses': ({ input }, ids) => {
    const reasoningOf = (callId) => `rs_${callId.slice(0, -1)}`;
    assertWellFormedItems(input, reasoningOf);
    const output = [
      { type: 'reasoning', id: reasoningOf(ids[0]), summary: [], encrypted_content: 'sealed' },
      ...ids.map((id) => ({ type: 'function_call', id: `fc_${id}`, call_id: id, name: 'read', arguments: '{}' })),
    ];
    return { object: 'response', created_at: 1, output };
  },
};

const requests = [];
const server = createServer(async (incoming, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  try {
    const request = await json(incoming);
    const count = requests.push(JSON.stringify(request));
    const reply = endpoints[incoming.url](request, [`call${count}a`, `call${count}b`]);
    send(200, { id: 'reply', model: 'mock', usage: { input_tokens: 1, output_tokens: 1 }, ...reply });
  } catch (error) {
    send(400, { type: 'error', error: { type: 'invalid_request_error', message: error.message } });
  }
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close());

const connection = (path = '/v1') => ({
  baseURL: `http://127.0.0.1:${server.address().port}${path}`,
  apiKey: 'unused',
});

/** The second call of each reply fails. */
function read(id) {
  if (id.endsWith('b')) throw new Error(`Error: ${OUTPUT}`);
  return { lines: [OUTPUT] };
}
const outputOf = (id) => (id.endsWith('b') ? `Error: ${OUTPUT}` : OUTPUT);

async function anthropicTurn(messages) {
  const { content } = await new Anthropic(connection('')).messages.create({ model: 'mock', max_tokens: 99, messages });
  const result = ({ id }) => ({ type: 'tool_result', tool_use_id: id, content: OUTPUT, is_error: id.endsWith('b') });
  return [{ role: 'assistant', content }, user(content.slice(1).map(result))];
}

async function chatTurn(messages) {
  const [{ message }] = (await new OpenAI(connection()).chat.completions.create({ model: 'mock', messages })).choices;
  return [message, ...message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: outputOf(id) }))];
}

const responsesTurn = (arrange) => async (input) => {
  const { output } = await new OpenAI(connection()).responses.create({ model: 'mock', input });
  return arrange(output, ({ call_id }) =>
    call_id ? [{ type: 'function_call_output', call_id, output: outputOf(call_id) }] : [],
  );
};

const aiSdkTurn = (model) => async (messages) => {
  const inputSchema = jsonSchema({ type: 'object', properties: {} });
  const tools = { read: { inputSchema, execute: async (_, { toolCallId }) => read(toolCallId) } };
  const providerOptions = { openai: { store: false } };
  const { response } = await generateText({ model: model(), messages, tools, providerOptions, maxOutputTokens: 99 });
  return response.messages;
};

const prompt = render(compiled({ reminders: [{ name: 'stall', trigger: { failedToolCalls: 1 }, text: ['Think.'] }] }));

it.each([
  ['@anthropic-ai/sdk', anthropicTurn],
  ['openai, Chat', chatTurn],
  ['openai, Responses', responsesTurn((output, run) => [...output, ...output.flatMap(run)])],
  [
    'openai, Responses with each result beside its call',
    responsesTurn((output, run) => output.flatMap((item) => [item, ...run(item)])),
  ],
  ['ai, Anthropic', aiSdkTurn(() => createAnthropic(connection())('claude-sonnet-4-6'))],
  ['ai, OpenAI Chat', aiSdkTurn(() => createOpenAI(connection()).chat('gpt-5'))],
  ['ai, OpenAI Responses', aiSdkTurn(() => createOpenAI(connection()).responses('gpt-5'))],
])('%s sends a masked and compacted history', async (_, takeTurn) => {
  let messages = [user('Fix the bug.')];
  let state;
  for (let turn = 1; turn <= TURNS; turn++) {
    messages = [...messages, ...(await takeTurn(messages))];
    const due = dueReminders(messages, { prompt, state });
    state = due.state;
    expect(due.names).toEqual(['stall']);
    if (turn % 4 === 0) {
      ({ messages } = await maskToolResults(messages, { ...maskingAll, keepTurns: 1 }));
      ({ messages } = await compact(messages, { ...compacting, keepTurns: 3 }));
      messages.push(user(due.blocks[0].text));
    }
  }
  const last = requests.at(-1);
  for (const text of ['So far.', '[Old tool result removed]', OUTPUT, 'Think.']) expect(last).toContain(text);
  expect(last).not.toContain('Fix the bug.');
});
