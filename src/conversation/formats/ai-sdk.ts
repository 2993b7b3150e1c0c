import { type Fields, fieldsOf, listOf, type Part, type ResultPart, withBlock } from '../message.js';
import { contentParts, dataParts, inputText } from './content.js';

/** Reads a part of a Vercel AI SDK `ModelMessage`, or returns undefined if it is none of that SDK's own. */
export function aiSdkBlock(block: Fields, index: number, message: Fields): Part[] | undefined {
  switch (block.type) {
    case 'text':
      return anthropicOptions(block).type === 'compaction' ? [{ kind: 'summary', text: `${block.text}` }] : undefined;
    case 'reasoning':
      return typeof block.text === 'string' ? [{ kind: 'opaque', text: block.text }] : undefined;
    case 'tool-call': {
      const callerId = fieldsOf(anthropicOptions(block).caller).toolId;
      const [id, name] = [String(block.toolCallId), String(block.toolName)];
      return [{ kind: 'call', id, name, input: inputText(block.input), callerId }];
    }
    case 'tool-result':
      return [result(block, index, message.role === 'assistant')];
    default:
      return undefined;
  }
}

/** Its results are blocks, where OpenAI Chat's `tool` message is itself the result. */
export function isAiSdkToolMessage({ content }: Fields): boolean {
  return listOf(content).some(({ type }) => type === 'tool-result' || type === 'tool-approval-response');
}

/** Version 4 of the SDK wrote `args` and `result`. */
export function isOldAiSdkBlock(block: Fields): boolean {
  return (block.type === 'tool-result' && !block.output) || (block.type === 'tool-call' && 'args' in block);
}

export function isTemporaryAiSdkMessage(message: Fields): boolean {
  return anthropicOptions(message).clearAt === 'next_user_message';
}

function anthropicOptions({ providerOptions }: Fields): Fields {
  return fieldsOf(fieldsOf(providerOptions).anthropic);
}

function result(block: Fields, index: number, fromProvider: boolean): ResultPart {
  const output = fieldsOf(block.output);
  const failed = output.type === 'execution-denied' || String(output.type).startsWith('error-');
  const replace = (message: Fields, value: string): Fields =>
    withBlock(message, index, { output: { ...output, type: failed ? 'error-text' : 'text', value } });
  return {
    kind: 'result',
    callId: String(block.toolCallId),
    content: block.output,
    parts: outputParts(output, fromProvider),
    status: failed ? 'failed' : 'completed',
    replace: fromProvider || providerReads(block.toolName, output) ? undefined : replace,
  };
}

function outputParts({ type, value, reason }: Fields, fromProvider: boolean): Part[] {
  if (type === 'execution-denied') return contentParts(reason ?? 'Denied.');
  if (type !== 'json' && type !== 'error-json') return contentParts(value);
  // The JSON of the application's own tool reaches the model as text, with any base64 in it.
  return fromProvider ? dataParts(value) : contentParts(JSON.stringify(value));
}

/** Denials, tool references and the results of OpenAI's built-in tools become requests of their own shape. */
function providerReads(toolName: unknown, { type, value }: Fields): boolean {
  if (type === 'content') return listOf(value).some((item) => item.type === 'custom');
  if (type !== 'json') return type === 'execution-denied';
  const { output, tools } = fieldsOf(value);
  if (toolName === 'local_shell' || toolName === 'apply_patch') return true;
  return listOf(output).some((item) => 'outcome' in item) || (/search/i.test(`${toolName}`) && Array.isArray(tools));
}
