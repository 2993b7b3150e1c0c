import assert from 'node:assert/strict';

const FIELDS = {
  text: ['text', 'cache_control'],
  thinking: ['thinking', 'signature'],
  tool_use: ['id', 'name', 'input'],
  tool_result: ['tool_use_id', 'content', 'is_error'],
};
const BLOCKS_OF_ROLE = { system: ['text'], user: ['text', 'tool_result'], assistant: ['text', 'thinking', 'tool_use'] };

export const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

function assertOnly(object, keys) {
  const unknown = Object.keys(object).filter((key) => !keys.includes(key));
  assert.deepEqual(unknown, [], `unknown fields: ${unknown}`);
}

function assertBlocks(blocks, types) {
  assert(blocks.length > 0, 'empty content');
  for (const block of blocks) {
    assert(types.includes(block.type), `a misplaced ${block.type} block`);
    assertOnly(block, ['type', ...FIELDS[block.type]]);
    if (block.type === 'text') assert.match(block.text, /\S/, 'a blank text block');
    if (block.type === 'tool_result') assertBlocks(blocksOf(block.content), ['text']);
  }
}

/** Anthropic's rules for `messages`. */
export function assertWellFormedMessages(messages) {
  assert.equal(messages[0].role, 'user', 'the first message is not from the user');
  assert.notEqual(messages.at(-1).role, 'assistant', 'the last message is a reply');
  assert.doesNotMatch(
    messages.map(({ role }) => role).join(' '),
    /assistant system|system user/,
    'a misplaced system message',
  );
  const allIds = [];
  let awaited = [];
  for (const message of messages) {
    assertOnly(message, ['role', 'content']);
    const blocks = blocksOf(message.content);
    assertBlocks(blocks, BLOCKS_OF_ROLE[message.role]);
    const leadingIds = blocks.slice(0, awaited.length).map((block) => block.tool_use_id);
    assert.deepEqual(leadingIds, awaited, 'results do not directly follow their calls');
    assert(!blocks.slice(awaited.length).some(({ type }) => type === 'tool_result'), 'a result has no call');
    awaited = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    allIds.push(...awaited);
  }
  assert.equal(new Set(allIds).size, allIds.length, 'a call id is used twice');
}

export function assertWellFormedRequest(request) {
  assertOnly(request, ['model', 'max_tokens', 'system', 'tools', 'messages']);
  assert(request.model && request.max_tokens > 0, 'model and max_tokens are required');
  const system = blocksOf(request.system);
  assertBlocks(system, ['text']);
  assertWellFormedMessages(request.messages);

  const blocks = request.messages.flatMap(({ content }) => blocksOf(content));
  assert([...system, ...blocks].filter((block) => block.cache_control).length <= 4, 'over 4 cache breakpoints');
  const tools = request.tools ?? [];
  for (const tool of tools) {
    assertOnly(tool, ['name', 'description', 'input_schema']);
    assert.match(tool.name, /^[\w-]{1,64}$/);
    assert.equal(tool.input_schema.type, 'object');
  }
  for (const call of blocks.filter(({ type }) => type === 'tool_use')) {
    assert(
      tools.some(({ name }) => name === call.name),
      `${call.name} is not defined`,
    );
  }
}

/** OpenAI's rules for Chat `messages`. */
export function assertWellFormedChat(messages) {
  let awaited = [];
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of messages) {
    if (role === 'tool') {
      assert.equal(id, awaited.shift(), 'a result has no call');
      assert.equal(typeof content, 'string');
    } else {
      assert.deepEqual(awaited, [], 'a call has no result');
      awaited = calls.map((call) => call.id);
    }
  }
  assert.deepEqual(awaited, [], 'a call has no result');
}

/** OpenAI's rules for Responses `input`. `reasoningOf` gives the id of the reasoning that came with a call. */
export function assertWellFormedItems(items, reasoningOf) {
  const awaited = new Set();
  let reasoning;
  for (const [index, item] of items.entries()) {
    if (item.type === 'reasoning') {
      reasoning = item.id;
      assert(items[index + 1]?.type === 'function_call', 'reasoning lacks the item that followed it');
    } else if (item.type === 'function_call') {
      assert.equal(reasoning, reasoningOf(item.call_id), 'a call lacks its reasoning');
      awaited.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      assert(awaited.delete(item.call_id), 'a result has no call');
      assert.equal(typeof item.output, 'string');
    } else {
      assert(typeof item.content === 'string' || item.content.every(({ type }) => /^(in|out)put_text$/.test(type)));
    }
  }
  assert.deepEqual([...awaited], [], 'a call has no result');
}
