import { type Message, type Part, partsOf } from './message.js';

/** Plain text can go to any model as one user message, with no tool definitions and no signed thinking. */
export function transcriptOf(messages: readonly Message[]): string {
  return messages.map((message) => [`[${message.role}]`, ...partsOf(message).flatMap(linesOf)].join('\n')).join('\n\n');
}

function linesOf(part: Part): string[] {
  switch (part.kind) {
    case 'text':
      return [part.text];
    case 'thinking':
      return [];
    case 'media':
      return [`[${part.type}]`];
    case 'call':
      return [`[call ${part.id}] ${part.name} ${part.input}`];
    case 'result':
      return [`[${part.status === 'failed' ? 'error' : 'result'} ${part.callId}]`, ...part.parts.flatMap(linesOf)];
  }
}
