// How Python writes values as text.
import {
  asNumber,
  assertFits,
  asWhole,
  compare,
  type Mapping,
  Tuple,
  unexpected,
  type Value,
  WrongValue,
} from './data.js';

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', "'": "\\'" };

function hex(code: number, width: number): string {
  return code.toString(16).padStart(width, '0');
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x100) return ESCAPES[character] ?? `\\x${hex(code, 2)}`;
  return code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;
}

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escapeUnlessPlain = (found: string): string =>
    found === ' ' || (found === "'" && mark === '"') ? found : escapeCharacter(found);
  return mark + text.replace(/[\\'\p{C}\p{Z}]/gu, escapeUnlessPlain) + mark;
}

function numberText(number: number): string {
  const size = Math.abs(number);
  if (size === 0 || (size >= 1e-4 && size < 1e16)) return String(number);
  return number.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
}

/** A value as it prints inside a list. */
function repr(value: Value): string {
  if (value === undefined) return 'Undefined';
  return typeof value === 'string' ? quote(value) : toText(value);
}

export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return numberText(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (!value) return value === null ? 'None' : '';
  if (value instanceof Map) return `{${Array.from(value, ([key, item]) => `${repr(key)}: ${repr(item)}`).join(', ')}}`;
  const items = value.map(repr).join(', ');
  return value instanceof Tuple ? `(${items}${value.length === 1 ? ',' : ''})` : `[${items}]`;
}

function jsonString(text: string): string {
  return JSON.stringify(text).replace(/[<>&'\x7f-\uffff]/g, (found) => `\\u${hex(found.charCodeAt(0), 4)}`);
}

function sortedPairs(map: Mapping): [Value, Value][] {
  return [...map].sort(([a], [b]) => compare(a, b));
}

/** As Jinja's `tojson`: keys are sorted, and all but ASCII is escaped, as are `<`, `>`, `&` and `'`. */
export function toJson(value: Value, indent: string | undefined, margin = '\n'): string {
  if (value === undefined) throw unexpected('JSON', value);
  if (typeof value === 'string') return jsonString(value);
  if (typeof value !== 'object' || value === null) return typeof value === 'number' ? numberText(value) : String(value);
  const inner = margin + (indent ?? '');
  let size = 0;
  const write = (item: Value): string => {
    const text = toJson(item, indent, inner);
    size += text.length + inner.length;
    assertFits(size);
    return text;
  };
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const parts = Array.isArray(value)
    ? value.map(write)
    : sortedPairs(value).map(([key, item]) => `${jsonString(String(key))}: ${write(item)}`);
  if (indent === undefined || !parts.length) return open + parts.join(', ') + close;
  return open + inner + parts.join(`,${inner}`) + margin + close;
}

export const MOST_DECIMALS = 20;

/** Like `toFixed`, except that a number exactly halfway goes to the even digit. */
export function withDecimals(number: number, decimals: number): string {
  if (decimals < 0 || decimals > MOST_DECIMALS) throw new WrongValue(`decimals go from 0 to ${MOST_DECIMALS}`);
  const digits = number.toFixed(100);
  const cut = digits.indexOf('.') + 1 + decimals;
  const kept = digits.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(digits.slice(cut)) && /[02468]$/.test(kept) ? kept : number.toFixed(decimals);
}

const CONVERSION = /%([-+0]*)(\d*)(?:\.(\d+))?(.?)/gs;

/** Python's `%`, for `%s`, `%d` and `%f` with their flags, width and precision. */
export function formatted(pattern: string, values: readonly Value[]): string {
  let [used, size] = [0, 0];
  const text = pattern.replace(CONVERSION, (whole, flags: string, width: string, precision?: string, kind?: string) => {
    if (whole === '%%') return '%';
    size += Number(width);
    assertFits(size);
    if (used >= values.length) throw new WrongValue('a format has too few values');
    const value = values[used++];
    let body: string;
    if (kind === 's') body = [...toText(value)].slice(0, precision ? Number(precision) : undefined).join('');
    else if (kind === 'f') body = withDecimals(asNumber(value), Number(precision ?? 6));
    else if (kind === 'd' && !precision) body = String(asWhole(Math.trunc(asNumber(value))));
    else throw new WrongValue(`a format has %s, %d and %f, but not ${whole}`);
    if (kind !== 's' && flags.includes('+') && !body.startsWith('-')) body = `+${body}`;
    const missing = Math.max(0, Number(width) - [...body].length);
    if (flags.includes('-')) return body + ' '.repeat(missing);
    if (kind === 's' || !flags.includes('0')) return ' '.repeat(missing) + body;
    return body.replace(/^[-+]?/, (sign) => sign + '0'.repeat(missing));
  });
  if (used < values.length) throw new WrongValue('a format has too many values');
  return text;
}
