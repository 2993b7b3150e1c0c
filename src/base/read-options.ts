// The library is called from JavaScript too, so its options are checked. A value whose meaning is plain is converted.
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { isUint8Array } from 'node:util/types';
import { Refusal } from './diagnostic.js';

interface OptionType<Value> {
  /** As in "must be true or false". */
  readonly expected: string;
  /** Nothing if the value cannot be taken for this type. */
  readonly convert: (value: unknown) => Value | undefined;
}

export type OptionTypes<Options> = { readonly [Name in keyof Options]-?: OptionType<NonNullable<Options[Name]>> };

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function isPath(value: unknown): value is string | URL {
  return typeof value === 'string' || value instanceof URL;
}

/** The strings are what an environment variable or a command line gives. */
const BOOLEANS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
  ['', false],
]);

export const BOOLEAN: OptionType<boolean> = {
  expected: 'true or false',
  convert: (value) => (typeof value === 'object' ? undefined : BOOLEANS.get(String(value))),
};

export const TEXT: OptionType<string> = {
  expected: 'a string',
  convert(value) {
    if (isUint8Array(value)) return new TextDecoder().decode(value);
    return typeof value === 'string' || Number.isFinite(value) ? String(value) : undefined;
  },
};

export const TEXT_OR_BYTES: OptionType<string | Uint8Array> = {
  expected: 'a string or bytes',
  convert: (value) => (typeof value === 'string' || isUint8Array(value) ? value : undefined),
};

export const PATH: OptionType<string> = {
  expected: 'a path or a file: URL',
  convert(value) {
    try {
      const isUrl = value instanceof URL || (typeof value === 'string' && value.startsWith('file://'));
      const path = isUrl ? fileURLToPath(value) : value;
      return typeof path === 'string' && !path.includes('\0') ? path : undefined;
    } catch {
      return undefined;
    }
  },
};

/** An array, a Set, or one item alone. */
export function listType<Item>(expected: string, convertItem: OptionType<Item>['convert']): OptionType<Item[]> {
  return {
    expected,
    convert(value) {
      const given: unknown[] = Array.isArray(value) || value instanceof Set ? [...value] : [value];
      const items = given.map(convertItem);
      return items.every((item) => item !== undefined) ? items : undefined;
    },
  };
}

/** An object or a Map. An entry that is null or undefined is left out. */
export function recordType<Item>(
  expected: string,
  convertItem: OptionType<Item>['convert'],
): OptionType<Record<string, Item>> {
  return {
    expected,
    convert(value) {
      const record: unknown = value instanceof Map ? Object.fromEntries(value) : value;
      if (!isRecord(record)) return undefined;
      const given = Object.entries(record).filter(([, item]) => item !== undefined && item !== null);
      const entries = given.map(([key, item]) => [key, convertItem(item)]);
      return entries.every(([, item]) => item !== undefined) ? Object.fromEntries(entries) : undefined;
    },
  };
}

export class InvalidOption extends Refusal {
  readonly code = 'usage-invalid';

  constructor(subject: string, expected: string, value: unknown) {
    const shown = inspect(value, {
      depth: 0,
      maxArrayLength: 5,
      maxStringLength: 60,
      breakLength: Number.POSITIVE_INFINITY,
    });
    super({ code: 'usage-invalid', message: `${subject} must be ${expected}, not ${shown}` });
  }
}

/**
 * The options that `types` names, converted. Null counts as absent, and other keys are ignored.
 * A path given in place of the options is taken for `pathOption`.
 */
export function readOptions<Options extends object>(
  given: unknown,
  types: OptionTypes<Options>,
  pathOption?: keyof Options & string,
): Options {
  const options = pathOption && isPath(given) ? { [pathOption]: given } : (given ?? {});
  if (!isRecord(options)) throw new InvalidOption('the options', 'an object', given);
  const entries = Object.entries<OptionType<unknown>>(types).flatMap(([name, { expected, convert }]) => {
    const value = options[name];
    if (value === undefined || value === null) return [];
    const converted = convert(value);
    if (converted === undefined) throw new InvalidOption(`the option \`${name}\``, expected, value);
    return [[name, converted]];
  });
  return Object.fromEntries(entries);
}
