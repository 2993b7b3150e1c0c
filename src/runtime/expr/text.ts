// Python's string methods, where JavaScript's differ.
import { asString, assertFits, asWhole, type Value, WrongValue } from './data.js';

/** What Python counts as white space, for a character class. */
export const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const ONE_SPACE = new RegExp(`[${SPACE}]`);
const WORD = new RegExp(`[^${SPACE}]+`, 'g');
const TITLE_WORD = new RegExp(`[^-({\\[<${SPACE}]+`, 'g');
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends a line at these.
const LINE_END = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/;

export function strip(text: string, characters: Value, sides: 'both' | 'start' | 'end' = 'both'): string {
  const set = characters === null ? undefined : new Set(asString(characters));
  const units = set ? [...text] : text;
  const goes = (unit = ''): boolean => (set ? set.has(unit) : ONE_SPACE.test(unit));
  let [start, end] = [0, units.length];
  while (sides !== 'end' && start < end && goes(units[start])) start++;
  while (sides !== 'start' && start < end && goes(units[end - 1])) end--;
  return typeof units === 'string' ? units.slice(start, end) : units.slice(start, end).join('');
}

export function splitLines(text: string): string[] {
  const lines = text.split(LINE_END);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

/** Joins again all but the first `most` parts. A negative `most` is no limit. */
function atMost(parts: string[], most: number, separator: string): string[] {
  return most < 0 || most >= parts.length ? parts : [...parts.slice(0, most), parts.slice(most).join(separator)];
}

export function split(text: string, separator: Value, most: number): string[] {
  if (separator === '') throw new WrongValue('the separator is empty');
  if (separator !== null) return atMost(text.split(asString(separator)), most, asString(separator));
  const words = [...text.matchAll(WORD)];
  const rest = most < 0 ? undefined : words[most];
  const whole = (rest ? words.slice(0, most) : words).map(([word]) => word);
  return rest ? [...whole, text.slice(rest.index)] : whole;
}

export function join(parts: readonly string[], separator: string): string {
  assertFits(parts.length * separator.length);
  return parts.join(separator);
}

export function replace(text: string, old: string, replacement: string, most: Value): string {
  const parts = old ? text.split(old) : ['', ...text, ''];
  return join(atMost(parts, most === null ? -1 : asWhole(most), old), replacement);
}

/** `ß` gives `Ss`. */
export function capitalize(text: string): string {
  const [first = ''] = text;
  const [capital = '', ...rest] = first.toUpperCase();
  return capital + rest.join('').toLowerCase() + text.toLowerCase().slice(first.toLowerCase().length);
}

export function title(text: string): string {
  return text.replace(TITLE_WORD, (word) =>
    word.replace(/(.)(.*)/su, (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase()),
  );
}

export function spaces(width: Value): string {
  if (typeof width === 'string') return width;
  assertFits(asWhole(width));
  return ' '.repeat(Math.max(0, asWhole(width)));
}

export function indent(text: string, margin: string, indentsFirst: boolean, indentsBlank: boolean): string {
  const lines = splitLines(`${text}\n`);
  assertFits(lines.length * margin.length);
  const isIndented = (line: string, index: number): boolean => (index ? indentsBlank || line !== '' : indentsFirst);
  return lines.map((line, index) => (isIndented(line, index) ? margin + line : line)).join('\n');
}

export function shorten(text: string, length: number, cutsWords: boolean, end: string, leeway: number): string {
  const [characters, room] = [[...text], length - [...end].length];
  if (room < 0 || leeway < 0) throw new WrongValue('`truncate` has no room for its ending');
  if (characters.length <= length + leeway) return text;
  const kept = characters.slice(0, room).join('');
  return (cutsWords || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + end;
}
