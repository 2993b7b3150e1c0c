import { describe, expect, it } from 'vitest';
import { advise, compact, dueReminders, maskToolResults } from '../../src/conversation/index.js';
import { render } from '../../src/runtime/index.js';
import { compiled } from '../runtime/compiled.js';
import {
  aiSdk,
  anthropic,
  assistant,
  chat,
  compacting,
  countWords,
  frozen,
  maskingAll,
  openai,
  responses,
  summary,
  user,
  words,
} from './histories.js';

const MARKER = '[Old tool result removed]';
const BASE64 = `JVBERi0x${'a1B+'.repeat(250_000)}`;
const prompt = render(compiled({ reminders: [{ name: 'stall', trigger: { failedToolCalls: 1 }, text: ['Think.'] }] }));

const tokensOf = (messages, options) => advise(messages, { limit: 200_000, ...options }).usedTokens;
const endsInFailure = (messages) => dueReminders(messages, { prompt }).names.length > 0;
const masked = async (messages) => (await maskToolResults(frozen(messages), maskingAll)).messages;
const keeping = async (keepTurns, messages) => (await compact(messages, { ...compacting, keepTurns })).messages;
async function transcriptOf(messages) {
  let text;
  await compact([...messages, user('Next.'), assistant('Done.')], {
    ...compacting,
    keepTurns: 0,
    summarise: ({ transcript }) => (text = transcript),
  });
  return text;
}

const serverTool = (name, content) =>
  assistant([
    { type: 'server_tool_use', id: 's', name, input: {} },
    { type: `${name}_tool_result`, tool_use_id: 's', content },
  ]);
const aiResult = (output, toolName = 'read') => ({ type: 'tool-result', toolCallId: 'a', toolName, output });
const aiRound = (output, name) => [
  aiSdk.round([{ id: 'a', name }])[0],
  { role: 'tool', content: [aiResult(output, name)] },
];
const pdf = { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: BASE64 } };
const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: BASE64 } };
const dataUrl = `data:image/png;base64,${BASE64}`;

describe('an unknown shape', () => {
  it.each([
    ['it has `parts`', { role: 'user', parts: [{ text: 'Gemini' }] }],
    ['it has `parts`', { id: '1', role: 'assistant', content: '', parts: [{ type: 'text', text: 'UI' }] }],
    ['its role "model" is unknown', { role: 'model', parts: [] }],
    ['its type "human" is unknown', { type: 'human', content: 'LangChain' }],
    ['a block of its `content` has no `type`', user([{ text: 'Bedrock' }])],
    ['it has `message` and no `content`', { role: 'user', message: 'Hello' }],
    ['its `content` is neither', user({ text: 'Hello' })],
    [
      'its tool call or result has the shape of AI SDK 4',
      { role: 'tool', content: [{ type: 'tool-result', result: 1 }] },
    ],
    ['it has neither a role nor a type', { id: '1', text: 'Hello' }],
    ['it is not a message object', 'Hello'],
    ['it is not a message object', null],
  ])('is refused by every function: %s', async (reason, message) => {
    const history = [user('Go.'), message];
    const error = `Cannot read messages[1]: ${reason}`;
    expect(() => tokensOf(history)).toThrow(error);
    expect(() => dueReminders(history, { prompt })).toThrow(error);
    await expect(maskToolResults(history)).rejects.toThrow(error);
    await expect(compact(history, compacting)).rejects.toThrow(error);
  });

  it('is not a message whose content is optional, or a block of a new type', () => {
    const bare = [
      { role: 'assistant', refusal: null },
      { role: 'system', output_config: { effort: 'low' } },
      { id: 'rs_1' },
    ];
    expect(tokensOf(bare, { countTokens: () => 0 })).toBe(24);
    expect(tokensOf([user([{ type: 'new', body: words(500) }])], { countTokens: countWords })).toBe(508);
  });
});

it('refuses an async counter', async () => {
  const options = { countTokens: async () => 1 };
  expect(() => tokensOf(chat(1), options)).toThrow('cannot be async');
  await expect(maskToolResults(chat(1), options)).rejects.toThrow('cannot be async');
});

describe('media', () => {
  it.each([
    ['a fetched PDF', [serverTool('web_fetch', { type: 'web_fetch_result', url: 'u', content: pdf })]],
    [
      'a viewed image',
      [serverTool('text_editor_code_execution', { type: 'view_result', file_type: 'image', content: BASE64 })],
    ],
    ["an MCP tool's image", [assistant([{ type: 'mcp_tool_result', tool_use_id: 'm', content: [image] }])]],
    ['an image in a document', [user([{ type: 'document', source: { type: 'content', content: [image] } }])]],
    ['a block of a new type', [user([{ type: 'video_url', video_url: { url: dataUrl } }])]],
    ['a Responses file', [user([{ type: 'input_file', file_data: dataUrl }])]],
    ['a Responses result', responses.round([{ id: 'a', output: [{ type: 'input_image', image_url: dataUrl }] }])],
    [
      'a screenshot',
      [{ type: 'computer_call_output', call_id: 'c', output: { type: 'computer_screenshot', image_url: dataUrl } }],
    ],
    ['a generated image', [{ type: 'image_generation_call', id: 'i', status: 'completed', result: BASE64 }]],
    [
      'a plot',
      [{ type: 'code_interpreter_call', id: 'i', code: 'plot()', outputs: [{ type: 'image', url: dataUrl }] }],
    ],
    ['AI SDK bytes', [user([{ type: 'file', data: Buffer.alloc(500_000), mediaType: 'application/pdf' }])]],
    [
      'an AI SDK result',
      aiRound({ type: 'content', value: [{ type: 'image-data', data: BASE64, mediaType: 'image/png' }] }),
    ],
    ["a provider's AI SDK result", [assistant([aiResult({ type: 'json', value: { result: BASE64 } })])]],
  ])('in %s costs the flat rate and stays out of the transcript', async (_, messages) => {
    expect(tokensOf(messages) - tokensOf(messages, { mediaTokens: 0 })).toBe(1600);
    expect(tokensOf(messages)).toBeLessThan(1800);
    expect((await transcriptOf(messages)).length).toBeLessThan(400);
  });

  it.each([
    ['a data URL', openai.round([{ id: 'a', output: dataUrl }])],
    ['JSON', aiRound({ type: 'json', value: { data: BASE64, mimeType: 'image/png' } })],
  ])('that is sent as text, in %s, costs its length but stays out of the transcript', async (_, messages) => {
    expect(tokensOf(messages, { countTokens: (text) => text.length })).toBeGreaterThan(BASE64.length);
    expect((await transcriptOf(messages)).length).toBeLessThan(400);
  });
});

it.each([
  ['a Chat field', { role: 'assistant', content: null, refusal: 'I cannot.' }],
  ['a block', assistant([{ type: 'refusal', refusal: 'I cannot.' }])],
])('a refusal in %s is in the transcript', async (_, message) => {
  expect(await transcriptOf([user('Go.'), message])).toContain('[assistant]\nI cannot.\n');
});

const shellOutput = (exit_code, stdout) => [{ stdout, stderr: '', outcome: { type: 'exit', exit_code } }];
const shell = (...output) => [
  { type: 'shell_call', call_id: 'a', action: { commands: ['ls'] } },
  { type: 'shell_call_output', call_id: 'a', output: shellOutput(...output) },
];

it.each([
  [true, [serverTool('web_search', { type: 'web_search_tool_result_error', error_code: 'unavailable' })]],
  [false, [serverTool('web_search', [{ type: 'web_search_result', title: 'error' }])]],
  [true, aiRound({ type: 'error-json', value: { code: 1 } })],
  [true, aiRound({ type: 'execution-denied' })],
  [false, aiRound({ type: 'text', value: 'Error handling is in main.js.' })],
  [true, [{ type: 'mcp_call', id: 'm', name: 'read', arguments: '{}', error: 'Gone.' }]],
  [true, [{ type: 'apply_patch_call_output', call_id: 'a', status: 'failed' }]],
  [true, shell(1, '')],
  [false, shell(0, '')],
])("takes the format's word for failure: %s (%#)", (failed, messages) => {
  expect(endsInFailure([user('Go.'), ...messages])).toBe(failed);
});

describe.each([
  ['Anthropic', { type: 'compaction', content: 'Earlier work.' }],
  ['the AI SDK', { type: 'text', text: 'Earlier work.', providerOptions: { anthropic: { type: 'compaction' } } }],
])('a compaction block from %s', (_, block) => {
  const before = [user(words(1000)), ...anthropic.round([{ id: 'a', output: words(1000) }])];
  const history = [...before, assistant([{ type: 'text', text: words(1000) }, block]), ...chat(2)];

  it('hides all before it from the count, from masking and from the transcript', async () => {
    expect(tokensOf(history)).toBe(tokensOf([assistant('Earlier work.'), ...chat(2)]));
    expect(await masked(history)).toEqual(history);
    expect(await transcriptOf(history)).toMatch(/^\[assistant]\nEarlier work\.\n\n\[user]\nQ0/);
  });

  it('is never left behind a summary that it would hide', async () => {
    expect(await keeping(3, history)).toEqual(history);
    expect(await keeping(2, history)).toEqual([summary(2), ...chat(2)]);
  });
});

describe('Anthropic', () => {
  it('a failed compaction hides nothing', () => {
    expect(tokensOf([user(words(1000)), assistant([{ type: 'compaction', content: null }])])).toBeGreaterThan(1000);
  });

  it("a compaction's tool changes outlive it", async () => {
    const changes = [{ type: 'tool_removal', tool: { type: 'tool_reference', name: 'bash' } }];
    const history = [assistant([{ type: 'compaction', content: 'Earlier.', tool_changes: changes }]), ...chat(1)];
    expect(await keeping(1, history)).toEqual([
      summary(1),
      user('Q0'),
      { role: 'system', content: changes },
      assistant('A0'),
    ]);
  });
});

describe('the AI SDK', () => {
  it.each([
    ['json', 'text'],
    ['error-json', 'error-text'],
  ])('masks %s as %s', async (from, to) => {
    expect(await masked(aiRound({ type: from, value: [words(50)] }))).toEqual(aiRound({ type: to, value: MARKER }));
  });

  it.each([
    ["a provider's result", [assistant([aiResult({ type: 'json', value: words(50) })])]],
    ['a denial', aiRound({ type: 'execution-denied', reason: words(50) })],
    ['a tool reference', aiRound({ type: 'content', value: [{ type: 'text', text: words(50) }, { type: 'custom' }] })],
    ["OpenAI's shell", aiRound({ type: 'json', value: { output: shellOutput(0, words(50)) } }, 'shell')],
  ])('does not mask %s', async (_, messages) => {
    expect(await masked(messages)).toEqual(messages);
  });

  it('keeps an approval with its call', async () => {
    const [{ content }, results] = aiSdk.round([{ id: 'a' }]);
    const approved = [
      user('Go.'),
      assistant([...content, { type: 'tool-approval-request', approvalId: 'p', toolCallId: 'a' }]),
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'p', approved: true }] },
    ];
    expect(await masked(approved)).toEqual(approved);
    expect(await keeping(0, [...chat(1), ...approved])).toEqual([summary(1), ...approved]);
    expect(await keeping(0, [...chat(1), ...approved, results])).toEqual([summary(2)]);
  });
});

describe('OpenAI Responses', () => {
  const [reasoning, callA, callB, outputA, outputB] = responses.round([{ id: 'a' }, { id: 'b' }]);

  it('keeps reasoning with calls that stand beside their results', async () => {
    const reply = [user('Go.'), reasoning, callA, outputA, callB, outputB];
    expect(await keeping(1, [...chat(1), ...reply])).toEqual([summary(1), ...reply]);
  });

  it('compacts a long run in which the model reasoned only once', async () => {
    const run = [user('Go.'), reasoning, ...Array(50).fill([callA, outputA]).flat()];
    expect(await keeping(1, run)).toEqual([summary(49), callA, outputA]);
  });

  it('keeps an approved MCP call with its request', async () => {
    const approved = [
      user('Go.'),
      { type: 'mcp_approval_request', id: 'p', name: 'read', arguments: '{}', server_label: 's' },
      { type: 'mcp_approval_response', approval_request_id: 'p', approve: true },
      { type: 'mcp_call', id: 'm', approval_request_id: 'p', name: 'read', arguments: '{}', output: 'ok' },
    ];
    expect(await keeping(1, [...chat(1), ...approved])).toEqual([summary(1), ...approved]);
  });

  it('keeps the newest encrypted compaction, which no summariser can read', async () => {
    const sealed = (encrypted_content) => ({ type: 'compaction', encrypted_content });
    const first = await keeping(1, [sealed('old'), ...chat(1), sealed('new'), ...chat(2)]);
    expect(first).toEqual([sealed('new'), summary(2), ...chat(2).slice(2)]);
    expect(await keeping(0, first)).toEqual([sealed('new'), summary(3)]);
  });

  it("masks a shell's output in its own shape", async () => {
    expect(await masked(shell(1, words(50)))).toEqual(shell(1, MARKER));
  });
});
