import type { Span } from '../../base/source-file.js';
import { escapeMatches, generated, type Segment } from '../model/segments.js';

/** The segments of a string, the span of a setting, or the span on whose behalf any other value is written. */
export type ValueOrigin = { readonly segments: readonly Segment[] } | { readonly setting: Span } | Span;

/** Where the values in plain data came from. It is kept beside the data, so that the data keeps its type. */
export class DataOrigins {
  readonly #byHolder = new Map<object, Partial<Record<string, ValueOrigin>>>();

  /** Records the origins of some of an object's properties or an array's items, and returns it. */
  add<Holder extends object>(holder: Holder, origins: Partial<Record<string, ValueOrigin | undefined>>): Holder {
    this.#byHolder.set(holder, origins);
    return holder;
  }

  get(holder: object, key: string): ValueOrigin | undefined {
    const origins = this.#byHolder.get(holder);
    return origins && Object.hasOwn(origins, key) ? origins[key] : undefined;
  }
}

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\u{10ffff}]/gu;

/** What stands between the quotes of a JSON string. */
function inJsonString(segments: readonly Segment[], at: Span): Segment[] {
  return escapeMatches(segments, NEEDS_ESCAPE, (character) => JSON.stringify(character).slice(1, -1), at);
}

/** The text of `JSON.stringify(data, undefined, 2)`. A value with no origin of its own has its holder's, or `at`. */
export function jsonSegments(data: object, origins: DataOrigins, at: Span): Segment[] {
  const segments: Segment[] = [];
  const add = (text: string, origin: Span): void => {
    const last = segments.at(-1);
    const joins = last?.kind === 'generated' && last.origin === origin && !last.includedAt;
    if (joins) segments[segments.length - 1] = generated(last.text + text, origin);
    else segments.push(generated(text, origin));
  };
  const write = (value: unknown, path: readonly string[], origin: ValueOrigin, around: Span): void => {
    const lineBreak = `\n${'  '.repeat(path.length)}`;
    if ('segments' in origin) {
      add('"', around);
      for (const segment of inJsonString(origin.segments, around)) segments.push(segment);
      add('"', around);
    } else if ('setting' in origin) {
      const text = JSON.stringify(value, undefined, 2).replaceAll('\n', lineBreak);
      segments.push({ kind: 'setting', text, origin: origin.setting, key: path, isDefault: false });
    } else if (typeof value !== 'object' || value === null) {
      add(JSON.stringify(value) ?? 'null', origin);
    } else {
      const isList = Array.isArray(value);
      const entries = Object.entries(value).filter(([, item]) => isList || item !== undefined);
      add(isList ? '[' : '{', origin);
      for (const [index, [key, item]] of entries.entries()) {
        add(`${index ? ',' : ''}${lineBreak}  ${isList ? '' : `${JSON.stringify(key)}: `}`, origin);
        write(item, [...path, key], origins.get(value, key) ?? origin, origin);
      }
      add(`${entries.length ? lineBreak : ''}${isList ? ']' : '}'}`, origin);
    }
  };
  write(data, [], at, at);
  return segments;
}
