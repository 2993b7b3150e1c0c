import assert from 'node:assert/strict';

const FIELDS = {
  text: ['text', 'cache_control'],
  thinking: ['thinking', 'signature'],
  tool_use: ['id', 'name', 'input'],
  tool_result: ['tool_use_id', 'content', 'is_error'],
};
const BLOCKS_OF_ROLE = { user: ['text', 'tool_result'], assistant: ['text', 'thinking', 'tool_use'] };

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
  assert.equal(messages.at(-1).role, 'user', 'the last message is not from the user');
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
