import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Problem, Report } from './diagnostic.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import type { SourceFile, Span } from './source-file.js';

export function normalizeLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** The Encoding Standard's "decode": UTF-8 unless a byte order mark says otherwise, with U+FFFD for a bad byte. */
export function decode(bytes: Uint8Array = new Uint8Array()): string {
  return legacyHookDecode(bytes);
}

export function notUtf8(at: Span | string): Problem {
  return { code: 'encoding-invalid', at, message: 'this file is not UTF-8 text', help: 'save it as UTF-8' };
}

/** A file that is too large, or that does not decode to text, is reported. */
export function decodeSource(path: string, bytes: Uint8Array, report: Report): SourceFile | undefined {
  if (bytes.length > MAX_SOURCE_BYTES) {
    report({ code: 'limit-exceeded', at: path, message: `${path} is over 4 MiB`, help: 'split it into smaller files' });
    return undefined;
  }
  const source = { path, text: normalizeLineEnds(decode(bytes)) };
  // In valid UTF-8, a replacement character is the author's own.
  const start = isUtf8(bytes) ? source.text.indexOf('\0') : source.text.search(/[\0\ufffd]/);
  if (start === -1) return source;
  report(notUtf8({ source, start, end: start + 1 }));
  return undefined;
}
