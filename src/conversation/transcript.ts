import type { Entry, Part } from './message.js';

/** Media that a tool has put in its text, as a data URL or a field of JSON. It means nothing to a summariser. */
const BASE64 = /(;base64,|"(?:data|blob)": ?")[A-Za-z0-9+/]{200}[A-Za-z0-9+/]*=*/g;

/** Plain text can go to any model as one user message, with no tool definitions and no signed thinking. */
export function transcriptOf(entries: readonly Entry[]): string {
  return entries
    .filter((entry) => !entry.leadsCalls)
    .map(({ label, parts }) => [`[${label}]`, ...parts.flatMap(linesOf)].join('\n').replace(BASE64, '$1[base64]'))
    .join('\n\n');
}

function linesOf(part: Part): string[] {
  switch (part.kind) {
    case 'text':
    case 'summary':
      return [part.text];
    case 'opaque':
      return [];
    case 'media':
      return [`[${part.type}]`];
    case 'call':
      return [`[call ${part.id}] ${part.name} ${part.input}`];
    case 'result':
      return [`[${part.status === 'failed' ? 'error' : 'result'} ${part.callId}]`, ...part.parts.flatMap(linesOf)];
  }
}
