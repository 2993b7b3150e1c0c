import { type CallPart, type Fields, fieldsOf, listOf, type Part, type ResultPart } from '../message.js';
import { contentParts, inputText, statusOfText } from './content.js';

/** Adds what a Chat Completions message holds beside its content. */
export function withChatFields(message: Fields, content: readonly Part[]): Part[] {
  const { reasoning_content: reasoning, refusal, audio, tool_calls: calls, function_call: oldCall } = message;
  return [
    ...(typeof reasoning === 'string' ? [{ kind: 'opaque', text: reasoning } as const] : []),
    ...content,
    ...contentParts(refusal),
    ...(audio ? [{ kind: 'media', type: 'audio' } as const] : []),
    ...listOf(calls).map(chatCall),
    ...(oldCall ? [chatCall({ function: oldCall })] : []),
  ];
}

export function chatResult({ tool_call_id, name, content }: Fields): ResultPart {
  const parts = contentParts(content);
  return {
    kind: 'result',
    callId: String(tool_call_id ?? name),
    content,
    parts,
    status: statusOfText(parts),
    replace: (message, text) => ({ ...message, content: text }),
  };
}

function chatCall(call: Fields): CallPart {
  const { name, arguments: json, input } = fieldsOf(call.function ?? call.custom);
  // The older `function_call` has no id: its result names the function.
  return { kind: 'call', id: String(call.id ?? name), name: String(name), input: inputText(json ?? input) };
}
