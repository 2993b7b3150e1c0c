import type { Report } from './diagnostic.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import type { SourceFile } from './source-file.js';

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

export function normalizeLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

function decodeStrictly(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return (encoding === 'utf-8' ? strictUtf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

function likelyCause(bytes: Uint8Array, encoding: string): string {
  const head = bytes.subarray(0, 400);
  const zeroShare = head.filter((byte) => byte === 0).length / head.length;
  if (zeroShare > 0.6) return 'it looks like UTF-32';
  if (encoding !== 'utf-8') return 'it looks like damaged UTF-16';
  if (zeroShare > 0.3) return 'it looks like UTF-16 without a byte order mark';
  return bytes.includes(0) ? 'it looks like a binary file' : 'it looks like Windows-1252, Latin-1 or another code page';
}

/** Reads UTF-8, or UTF-16 with a BOM. Anything else is reported, never guessed at. */
export function decodeSource(path: string, bytes: Uint8Array, report: Report): SourceFile | undefined {
  if (bytes.length > MAX_SOURCE_BYTES) {
    report({ code: 'limit-exceeded', at: path, message: `${path} is over 4 MiB`, help: 'split it into smaller files' });
    return undefined;
  }
  const encoding = encodingOf(bytes);
  const text = decodeStrictly(bytes, encoding);
  if (text !== undefined && !text.includes('\0')) return { path, text: normalizeLineEnds(text) };

  const readable = normalizeLineEnds(new TextDecoder(encoding).decode(bytes)).replaceAll('\0', '\ufffd');
  const start = Math.max(0, readable.indexOf('\ufffd'));
  report({
    code: 'encoding-invalid',
    at: { source: { path, text: readable }, start, end: start + 1 },
    message: `this file is not UTF-8 text: ${likelyCause(bytes, encoding)}`,
    help: 'save the file as UTF-8',
  });
  return undefined;
}
