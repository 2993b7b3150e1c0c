import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { decodeSource } from '../base/decode.js';
import { usageError } from '../base/diagnostic.js';
import { messageOf } from '../base/wording.js';
import { unlessAbsent } from '../io/disk-host.js';

const FORM = 'it holds one JSON object, as in {"OS": "Linux", "NOTES": ["one", "two"]}';

/** The entries of `--values FILE`, where `-` is standard input. */
export async function readValuesFile(path: string | undefined): Promise<[name: string, value: unknown][]> {
  if (path === undefined) return [];
  const name = path === '-' ? 'standard input' : path;
  const bytes =
    path === '-' ? await buffer(process.stdin) : unlessAbsent(path, process.cwd(), () => readFileSync(path));
  if (!bytes) throw usageError(`there is no file ${path}`, 'give `--values` a JSON file, or `-` for standard input');
  const source = decodeSource(name, bytes, ({ message, help }) => {
    throw usageError(`${name}: ${message}`, help);
  });
  let values: unknown;
  try {
    values = JSON.parse(source?.text ?? '');
  } catch (error) {
    throw usageError(`${name} is not JSON: ${messageOf(error)}`, FORM);
  }
  if (typeof values !== 'object' || !values || Array.isArray(values))
    throw usageError(`${name} is not a JSON object`, FORM);
  return Object.entries(values);
}
