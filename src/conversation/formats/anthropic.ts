import { type Fields, fieldsOf, listOf, type Part, type ResultPart, withBlock } from '../message.js';
import { contentParts, dataParts, inputText } from './content.js';

const REPLACEABLE_TYPES = new Set(['text', 'image', 'document', 'search_result']);

/** Reads a block of the Messages API, or returns undefined if it is none of Anthropic's own. */
export function anthropicBlock(block: Fields, index: number): Part[] | undefined {
  const type = String(block.type);
  if (type === 'thinking') return [{ kind: 'opaque', text: String(block.thinking) }];
  if (type === 'redacted_thinking') return [{ kind: 'opaque', text: String(block.data) }];
  if (type === 'compaction') return compaction(block);
  if (type.endsWith('tool_use')) {
    const callerId = fieldsOf(block.caller).tool_id;
    return [{ kind: 'call', id: String(block.id), name: String(block.name), input: inputText(block.input), callerId }];
  }
  return 'tool_use_id' in block ? [result(block, index)] : undefined;
}

export function isTemporaryAnthropicMessage(message: Fields): boolean {
  return message.clear_at === 'next_user_message';
}

function compaction({ content, tool_changes: toolChanges }: Fields): Part[] {
  // A block without content records a failed compaction, and the server ignores it.
  if (typeof content !== 'string') return [];
  const successor = listOf(toolChanges).length > 0 ? { role: 'system', content: toolChanges } : undefined;
  return [{ kind: 'summary', text: content, successor }];
}

function result(block: Fields, index: number): ResultPart {
  const { type, content } = block;
  const failed =
    block.is_error === true || block.status === 'failed' || String(fieldsOf(content).type).endsWith('_error');
  const replaceable = type === 'tool_result' && listOf(content).every((item) => REPLACEABLE_TYPES.has(`${item.type}`));
  return {
    kind: 'result',
    callId: String(block.tool_use_id),
    content,
    parts: type === 'tool_result' || type === 'mcp_tool_result' ? contentParts(content) : dataParts(content),
    status: block.status === 'running' ? 'running' : failed ? 'failed' : 'completed',
    replace: replaceable ? (message, text) => withBlock(message, index, { content: text }) : undefined,
  };
}
