/** An Anthropic or OpenAI Chat message. Only this file knows how the two differ. */
export interface Message {
  readonly role: string;
  readonly content?: unknown;
}

export interface CallPart {
  readonly kind: 'call';
  readonly id: string;
  readonly name: string;
  readonly input: string;
}

export interface ResultPart {
  readonly kind: 'result';
  readonly callId: string;
  /** As the provider's message holds it. */
  readonly content: unknown;
  readonly parts: readonly Part[];
  readonly status: 'completed' | 'failed' | 'running';
  /** False where the provider acts on the content, as with its own tools' results or a tool reference. */
  readonly replaceable: boolean;
  /** Absent when the result is a whole message. */
  readonly blockIndex?: number;
}

export type Part =
  | { readonly kind: 'text' | 'thinking'; readonly text: string }
  | { readonly kind: 'media'; readonly type: string }
  | CallPart
  | ResultPart;

type Fields = { readonly [key: string]: unknown };

const MEDIA_TYPES = new Set(['image', 'image_url', 'input_audio', 'file', 'document']);
const REPLACEABLE_TYPES = new Set(['text', 'image', 'document', 'search_result']);

export function isInstruction({ role }: Message): boolean {
  return role === 'system' || role === 'developer';
}

export function partsOf(message: Message): Part[] {
  const fields = fieldsOf(message);
  if (message.role === 'tool' || message.role === 'function') return [openaiResult(fields)];
  const reasoning = fields.reasoning_content;
  return [
    ...(typeof reasoning === 'string' ? [{ kind: 'thinking', text: reasoning } as const] : []),
    ...contentParts(message.content),
    ...listOf(fields.tool_calls).map(openaiCall),
    ...(fields.function_call ? [openaiCall({ function: fields.function_call })] : []),
  ];
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');
}

export function withResultContent<M extends Message>(message: M, { blockIndex }: ResultPart, content: string): M {
  if (blockIndex === undefined) return { ...message, content };
  const blocks = listOf(message.content);
  return { ...message, content: blocks.with(blockIndex, { ...blocks[blockIndex], content }) };
}

function contentParts(content: unknown): Part[] {
  return typeof content === 'string' ? [{ kind: 'text', text: content }] : listOf(content).map(blockPart);
}

function blockPart(block: Fields, blockIndex: number): Part {
  const type = String(block.type);
  if (type === 'text') return { kind: 'text', text: String(block.text) };
  if (type === 'thinking') return { kind: 'thinking', text: String(block.thinking) };
  if (type === 'redacted_thinking') return { kind: 'thinking', text: String(block.data) };
  if (type.endsWith('tool_use')) {
    return { kind: 'call', id: String(block.id), name: String(block.name), input: JSON.stringify(block.input ?? {}) };
  }
  if ('tool_use_id' in block) return anthropicResult(block, blockIndex);
  const source = fieldsOf(block.source);
  if (source.type === 'text') return { kind: 'text', text: String(source.data) };
  if (MEDIA_TYPES.has(type) && source.type !== 'content') return { kind: 'media', type };
  // A block of a kind that is new to us still takes room.
  return { kind: 'text', text: JSON.stringify(block) };
}

function anthropicResult(block: Fields, blockIndex: number): ResultPart {
  const { content } = block;
  const fromClient = block.type === 'tool_result';
  const failed = block.is_error === true || block.status === 'failed';
  return {
    kind: 'result',
    callId: String(block.tool_use_id),
    content,
    parts: contentParts(fromClient ? content : JSON.stringify(content)),
    status: block.status === 'running' ? 'running' : failed ? 'failed' : 'completed',
    replaceable: fromClient && listOf(content).every(({ type }) => REPLACEABLE_TYPES.has(String(type))),
    blockIndex,
  };
}

function openaiCall(call: Fields): CallPart {
  const { name, arguments: json, input } = fieldsOf(call.function ?? call.custom);
  // The older `function_call` has no id: its result names the function.
  return { kind: 'call', id: String(call.id ?? name), name: String(name), input: String(json ?? input) };
}

function openaiResult({ tool_call_id, name, content }: Fields): ResultPart {
  const parts = contentParts(content);
  // OpenAI has no field for failure, so the text is all there is to go by.
  const status = /^\s*error\b/i.test(textOf(parts)) ? 'failed' : 'completed';
  return { kind: 'result', callId: String(tool_call_id ?? name), content, parts, status, replaceable: true };
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}
