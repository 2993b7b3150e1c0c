import { type Fields, fieldsOf, listOf, type MediaPart, type Part, type ResultPart, textOf } from '../message.js';

const TEXT_TYPES = new Set(['text', 'input_text', 'output_text']);
const MEDIA_TYPES = new Set([
  ...['image', 'document'], // Anthropic
  ...['image_url', 'input_audio', 'file'], // OpenAI Chat
  ...['input_image', 'input_file', 'computer_screenshot'], // OpenAI Responses
  ...['media', 'image-data', 'image-url', 'image-file-id', 'file-data', 'file-url', 'file-id'], // AI SDK
]);
/** The base64 of a PNG, JPEG, GIF, WebP or PDF file, by its first bytes. */
const BASE64_FILE = /^(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0)[A-Za-z0-9+/]{40}/;

/** Reads text and media, which every format writes as a string or a list of blocks. */
export function contentParts(content: unknown): Part[] {
  return typeof content === 'string' ? [{ kind: 'text', text: content }] : listOf(content).flatMap(contentBlock);
}

export function contentBlock(block: Fields): Part[] {
  const type = String(block.type);
  const source = fieldsOf(block.source);
  if (TEXT_TYPES.has(type)) return [{ kind: 'text', text: String(block.text) }];
  if (type === 'refusal') return [{ kind: 'text', text: String(block.refusal) }];
  if (source.type === 'text') return [{ kind: 'text', text: String(source.data) }];
  if (source.type === 'content') return contentParts(source.content);
  if (MEDIA_TYPES.has(type)) return [{ kind: 'media', type, file: dataParts(block).find(isMedia)?.file }];
  // A block of a kind that is new to us still takes room.
  return dataParts(block);
}

/** Reads data that the provider interprets. Media and encrypted text at any depth are set apart from its JSON. */
export function dataParts(data: unknown): Part[] {
  const extracted: Part[] = [];
  const text = JSON.stringify(data, function (this: Fields, key: string, value: unknown) {
    // A Buffer has become a list of numbers by now, so look at the holder's own member.
    const type = mediaTypeOf(this, key);
    if (type !== undefined) extracted.push({ kind: 'media', type, file: fileOf(this[key], type) });
    else if (typeof value === 'string' && key.startsWith('encrypted')) extracted.push({ kind: 'opaque', text: value });
    else return value;
    return undefined;
  });
  return [{ kind: 'text', text: text ?? '' }, ...extracted];
}

function isMedia(part: Part): part is MediaPart {
  return part.kind === 'media';
}

function fileOf(value: unknown, mediaType: string): MediaPart['file'] {
  if (ArrayBuffer.isView(value))
    return { mediaType, data: new Uint8Array(value.buffer, value.byteOffset, value.byteLength) };
  return { mediaType, data: value instanceof ArrayBuffer ? new Uint8Array(value) : String(value) };
}

function mediaTypeOf(holder: Fields, key: string): string | undefined {
  const value = holder[key];
  const declared = holder.media_type ?? holder.mediaType ?? holder.mimeType ?? audioTypeOf(holder);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return String(declared ?? 'file');
  if (typeof value !== 'string') return undefined;
  if (key === 'content' && (holder.file_type === 'image' || holder.file_type === 'pdf')) return holder.file_type;
  if ((key === 'data' || key === 'blob') && holder.type !== 'text' && declared) return String(declared);
  return /^data:([^;,]{1,99})[^,]{0,99};base64,/.exec(value)?.[1] ?? (BASE64_FILE.test(value) ? 'file' : undefined);
}

function audioTypeOf({ format }: Fields): string | undefined {
  return format === 'wav' || format === 'mp3' ? `audio/${format}` : undefined;
}

/** OpenAI's function results have no field for failure, so the text is all there is to go by. */
export function statusOfText(parts: readonly Part[]): ResultPart['status'] {
  return /^\s*error\b/i.test(textOf(parts)) ? 'failed' : 'completed';
}

export function inputText(input: unknown): string {
  return typeof input === 'string' ? input : JSON.stringify(input ?? {});
}
