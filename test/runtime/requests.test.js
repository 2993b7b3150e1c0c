import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createAnthropic } from '@ai-sdk/anthropic';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { generateText, jsonSchema } from 'ai';
import OpenAI from 'openai';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as runtime from '../../src/runtime/index.js';
import { project } from '../support/project.js';
import { REVIEW, SMALL } from '../support/review-agent.js';
import { compiled } from './compiled.js';

const REPLY = {
  id: 'r',
  type: 'message',
  role: 'assistant',
  content: [],
  output: [],
  usage: { input_tokens: 1, output_tokens: 1 },
};
let sent;
const server = createServer(async (request, response) => {
  sent = await json(request);
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(REPLY));
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close());

const connection = () => ({ baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: 'unused' });
const rendered = () =>
  runtime.render(JSON.parse(project(REVIEW).build().read('dist/review/prompt.json')), { values: SMALL });

const SYSTEM = 'You review code.\n';
const [USER, PREFILL] = ['Ada changed:\n<diff>+1 | 2</diff> in a.py\n', '```json'];
const MESSAGES = [
  { role: 'user', content: USER },
  { role: 'assistant', content: PREFILL },
];
const TOOL = { name: 'read', description: 'Reads a file.' };
const SCHEMA = { type: 'object', properties: { path: { type: 'string' } } };

test("Anthropic's SDK sends the request", async () => {
  await new Anthropic(connection()).messages.create({
    model: 'm',
    max_tokens: 9,
    ...runtime.anthropicRequest(rendered()),
  });
  expect(sent).toEqual({
    model: 'm',
    max_tokens: 9,
    system: [{ type: 'text', text: SYSTEM, cache_control: { type: 'ephemeral' } }],
    messages: MESSAGES,
    tools: [{ ...TOOL, input_schema: SCHEMA }],
  });
});

test("OpenAI's SDK sends it through both APIs", async () => {
  const [client, prompt] = [new OpenAI(connection()), rendered()];
  await client.chat.completions.create({ model: 'm', ...runtime.openaiChatRequest(prompt) });
  expect(sent).toEqual({
    model: 'm',
    messages: [{ role: 'system', content: SYSTEM }, ...MESSAGES],
    tools: [{ type: 'function', function: { ...TOOL, parameters: SCHEMA } }],
  });
  await client.responses.create({ model: 'm', ...runtime.openaiResponsesRequest(prompt) });
  expect(sent).toEqual({
    model: 'm',
    instructions: SYSTEM,
    input: MESSAGES,
    tools: [{ type: 'function', ...TOOL, parameters: SCHEMA, strict: false }],
  });
});

test("Gemini's SDK sends it", async () => {
  const client = new GoogleGenAI({ apiKey: 'unused', vertexai: false, httpOptions: { baseUrl: connection().baseURL } });
  await client.models.generateContent({ model: 'm', ...runtime.geminiRequest(rendered()) });
  expect(sent).toMatchObject({
    systemInstruction: { parts: [{ text: SYSTEM }] },
    contents: [
      { role: 'user', parts: [{ text: USER }] },
      { role: 'model', parts: [{ text: PREFILL }] },
    ],
    tools: [{ functionDeclarations: [{ ...TOOL, parametersJsonSchema: SCHEMA }] }],
  });
});

test('the AI SDK sends it, with the schema as it is', async () => {
  await generateText({
    model: createAnthropic(connection())('claude-sonnet-4-6'),
    ...runtime.aiSdkRequest(rendered(), jsonSchema),
  });
  expect(sent).toMatchObject({
    system: [{ type: 'text', text: SYSTEM }],
    messages: MESSAGES.map(({ role, content: text }) => ({ role, content: [{ type: 'text', text }] })),
    tools: [TOOL],
  });
  expect(sent.tools[0].input_schema).toEqual(SCHEMA);
});

test('a request has no empty field, and no white space after a prefill for Anthropic', () => {
  const prompt = runtime.render(compiled({ sections: [], messages: [{ role: 'assistant', text: ['So, '] }] }));
  const messages = [{ role: 'assistant', content: 'So, ' }];
  expect(runtime.anthropicRequest(prompt)).toEqual({ messages: [{ role: 'assistant', content: 'So,' }] });
  expect(runtime.openaiChatRequest(prompt)).toEqual({ messages });
  expect(runtime.openaiResponsesRequest(prompt)).toEqual({ input: messages });
  expect(runtime.aiSdkRequest(prompt, jsonSchema)).toEqual({ messages });
  expect(runtime.geminiRequest(prompt).config).toEqual({});
});
