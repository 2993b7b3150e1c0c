import { type CallPart, type Entry, type Fields, fieldsOf, listOf, type Part, type ResultPart } from '../message.js';
import { contentParts, dataParts, inputText, statusOfText } from './content.js';

/** Reads an item of the Responses API that is no message, or returns undefined if it is none. */
export function responsesItem(item: Fields): Entry | undefined {
  const type = typeOf(item);
  if (item.role !== undefined && type !== 'additional_tools') return undefined;
  switch (type) {
    case 'reasoning':
      return { ...reply(reasoningParts(item)), leadsCalls: true };
    case 'item_reference':
    case 'mcp_list_tools':
      return reply(dataParts(item));
    case 'additional_tools':
      return { role: 'instruction', label: 'developer', parts: dataParts(item.tools) };
    case 'compaction':
      return { role: 'input', label: type, parts: opaque(item.encrypted_content), encryptedSummary: true };
    case 'compaction_trigger':
      return { role: 'input', label: type, parts: [] };
    case 'mcp_approval_response':
      return { role: 'tool', label: 'user', parts: dataParts(item) };
    case 'mcp_approval_request':
    case 'program':
    case 'tool_search_call':
      return reply([call(item)]);
    default:
      if (type.endsWith('_output')) return { role: 'tool', label: 'tool', parts: [result(item)] };
      if (type.endsWith('_call')) return reply(item.call_id ? [call(item)] : hostedCall(item));
      return undefined;
  }
}

/** A reference may be a bare id. */
function typeOf({ type, id, ...rest }: Fields): string {
  return String(type ?? (id && Object.keys(rest).length === 0 ? 'item_reference' : ''));
}

function reply(parts: readonly Part[]): Entry {
  return { role: 'reply', label: 'assistant', parts };
}

function opaque(text: unknown): Part[] {
  return typeof text === 'string' ? [{ kind: 'opaque', text }] : [];
}

function reasoningParts({ encrypted_content: encrypted, summary, content }: Fields): Part[] {
  return encrypted ? opaque(encrypted) : [...listOf(summary), ...listOf(content)].flatMap(({ text }) => opaque(text));
}

/** A tool search that runs on the server has no call id, in the call or in its output. */
function callIdOf({ type, call_id: callId, id }: Fields): string {
  return String(callId ?? (String(type).startsWith('tool_search') ? 'tool_search' : id));
}

function call(item: Fields): CallPart {
  const { arguments: json, input, action, actions, operation, code, queries } = item;
  return {
    kind: 'call',
    id: callIdOf(item),
    name: String(item.name ?? String(item.type).replace(/_call$/, '')),
    input: inputText(json ?? input ?? action ?? actions ?? operation ?? code ?? queries),
    callerId: fieldsOf(item.caller).caller_id,
  };
}

/** One item holds both the call of a tool that OpenAI runs and its result. */
function hostedCall(item: Fields): Part[] {
  const content = item.error ?? item.output ?? item.outputs ?? item.results ?? item.result;
  const outcome: ResultPart = {
    kind: 'result',
    callId: String(item.approval_request_id ?? item.id),
    content,
    parts: hostedParts(item.type, content),
    status: item.error || item.status === 'failed' ? 'failed' : 'completed',
  };
  // The request for approval has already stood for the call.
  return item.approval_request_id ? [outcome] : [call(item), outcome];
}

function hostedParts(type: unknown, content: unknown): Part[] {
  if (!content) return [];
  if (type === 'image_generation_call') return [{ kind: 'media', type: 'image' }];
  return typeof content === 'string' ? contentParts(content) : dataParts(content);
}

function result(item: Fields): ResultPart {
  const content = item.output ?? item.result ?? item.tools;
  const common = { kind: 'result', callId: callIdOf(item), content } as const;
  const status = item.status === 'failed' ? 'failed' : 'completed';
  const replace = (message: Fields, output: string): Fields => ({ ...message, output });
  switch (item.type) {
    case 'function_call_output':
    case 'custom_tool_call_output':
    case 'local_shell_call_output': {
      const parts = contentParts(content);
      return { ...common, parts, status: statusOfText(parts), replace };
    }
    case 'apply_patch_call_output':
      return { ...common, parts: contentParts(content), status, replace };
    case 'shell_call_output':
      return { ...common, ...shellResult(listOf(content)) };
    case 'computer_call_output':
      return { ...common, parts: contentParts([content]), status };
    default:
      return { ...common, parts: dataParts(content), status };
  }
}

function shellResult(commands: readonly Fields[]): Pick<ResultPart, 'parts' | 'status' | 'replace'> {
  return {
    parts: commands.flatMap(({ stdout, stderr }) => [stdout, stderr].filter(Boolean).flatMap(contentParts)),
    status: commands.every(({ outcome }) => fieldsOf(outcome).exit_code === 0) ? 'completed' : 'failed',
    replace: (message, text) => ({
      ...message,
      output: commands.map((command, index) => ({ ...command, stdout: index === 0 ? text : '', stderr: '' })),
    }),
  };
}
