/** A message of any supported format, or an OpenAI Responses item that has no role. */
export type Message =
  | { readonly role: string; readonly content?: unknown }
  | ({ readonly role?: undefined; readonly content?: unknown } & ({ readonly type: string } | { readonly id: string }));

/** A message in terms that are the same for every format. Only formats/ knows how they differ. */
export interface Entry {
  /** A `tool` entry answers the reply before it. */
  readonly role: 'instruction' | 'input' | 'reply' | 'tool';
  /** Its heading in a transcript. */
  readonly label: string;
  readonly parts: readonly Part[];
  /** An instruction that holds only until the next user message. */
  readonly temporary?: boolean;
  /** Reasoning that the provider requires before the calls that follow it. */
  readonly leadsCalls?: boolean;
  /** The provider's summary of earlier turns, which no other summariser can read. */
  readonly encryptedSummary?: boolean;
}

export interface CallPart {
  readonly kind: 'call';
  readonly id: string;
  readonly name: string;
  readonly input: string;
  /** The id of the call whose program made this one. */
  readonly callerId?: unknown;
}

export interface ResultPart {
  readonly kind: 'result';
  readonly callId: string;
  /** As the provider's message holds it. */
  readonly content: unknown;
  readonly parts: readonly Part[];
  readonly status: 'completed' | 'failed' | 'running';
  /** Copies the message with text in place of this result. Absent where the provider acts on the content. */
  readonly replace?: (message: Fields, text: string) => Fields;
}

/** The provider's summary of all that comes before it, which the model no longer sees. */
export interface SummaryPart {
  readonly kind: 'summary';
  readonly text: string;
  /** A message that keeps the summary's other effects once it is gone. */
  readonly successor?: Message;
}

/** An image, an audio clip or a file. */
export interface MediaPart {
  readonly kind: 'media';
  readonly type: string;
  /** Its content, if the message holds that: bytes, base64 or a data URL. */
  readonly file?: { readonly mediaType: string; readonly data: string | Uint8Array } | undefined;
}

export type Part =
  /** `opaque` text, such as thinking, takes room but stays out of transcripts. */
  { readonly kind: 'text' | 'opaque'; readonly text: string } | MediaPart | SummaryPart | CallPart | ResultPart;

export type Fields = { readonly [key: string]: unknown };

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

/** Copies a message with some fields of one content block changed. */
export function withBlock(message: Fields, index: number, changes: Fields): Fields {
  const blocks = listOf(message.content);
  return { ...message, content: blocks.with(index, { ...blocks[index], ...changes }) };
}
