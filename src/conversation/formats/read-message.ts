import { type Entry, type Fields, fieldsOf, listOf, type Part } from '../message.js';
import { aiSdkBlock, isAiSdkToolMessage, isOldAiSdkBlock, isTemporaryAiSdkMessage } from './ai-sdk.js';
import { anthropicBlock, isTemporaryAnthropicMessage } from './anthropic.js';
import { contentBlock, contentParts } from './content.js';
import { chatResult, withChatFields } from './openai-chat.js';
import { responsesItem } from './openai-responses.js';

const ROLES = new Map<unknown, Entry['role']>([
  ['system', 'instruction'],
  ['developer', 'instruction'],
  ['user', 'input'],
  ['assistant', 'reply'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

const FIELDS_WITHOUT_CONTENT = new Set([
  ...['role', 'content', 'id', 'name'],
  ...['annotations', 'audio', 'function_call', 'reasoning_content', 'refusal', 'tool_call_id', 'tool_calls'],
  ...['clear_at', 'output_config'],
]);

/** The formats' types of block and item do not clash, so each is read by its type and no format is guessed. */
export function readMessage(message: unknown, index: number): Entry {
  const fields = fieldsOf(message);
  const item = responsesItem(fields);
  if (item) return item;

  const role = ROLES.get(fields.role);
  const parts = role === 'tool' && !isAiSdkToolMessage(fields) ? [chatResult(fields)] : partsOf(fields);
  const problem = role ? contentProblem(fields, parts) : roleProblem(message);
  if (!role || problem) {
    throw new TypeError(
      `Cannot read messages[${index}]: ${problem}. promptc/conversation reads Anthropic messages, OpenAI Chat ` +
        'messages, OpenAI Responses items, and the ModelMessage of Vercel AI SDK 5 or later.',
    );
  }
  return {
    role: role === 'input' && parts.some(({ kind }) => kind === 'result') ? 'tool' : role,
    label: String(fields.role),
    parts,
    temporary: isTemporaryAnthropicMessage(fields) || isTemporaryAiSdkMessage(fields),
  };
}

function partsOf(message: Fields): Part[] {
  const { content } = message;
  const readBlock = (block: Fields, index: number): Part[] =>
    aiSdkBlock(block, index, message) ?? anthropicBlock(block, index) ?? contentBlock(block);
  return withChatFields(message, Array.isArray(content) ? listOf(content).flatMap(readBlock) : contentParts(content));
}

function roleProblem(message: unknown): string {
  if (typeof message !== 'object' || message === null || Array.isArray(message)) return 'it is not a message object';
  const { role, type } = fieldsOf(message);
  if (role !== undefined) return `its role ${JSON.stringify(role)} is unknown`;
  return type ? `its type ${JSON.stringify(type)} is unknown` : 'it has neither a role nor a type';
}

function contentProblem(message: Fields, parts: readonly Part[]): string | undefined {
  const { content } = message;
  if (message.parts) return "it has `parts`, as Gemini's contents and the AI SDK's UIMessage do";
  if (content === undefined) {
    // Content is optional in some messages, but an unknown field in its place may hold any amount of text.
    const unknown = Object.keys(message).find((key) => !FIELDS_WITHOUT_CONTENT.has(key));
    const holdsCalls = parts.some(({ kind }) => kind === 'call');
    return unknown === undefined || holdsCalls ? undefined : `it has \`${unknown}\` and no \`content\``;
  }
  if (content === null || typeof content === 'string') return undefined;
  if (!Array.isArray(content)) return 'its `content` is neither a string nor a list';
  const blocks = listOf(content);
  if (blocks.some(({ type }) => typeof type !== 'string')) return 'a block of its `content` has no `type`';
  return blocks.some(isOldAiSdkBlock) ? 'its tool call or result has the shape of AI SDK 4' : undefined;
}
