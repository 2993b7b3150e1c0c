import type { CompiledPrompt } from '../../runtime/format.js';
import expressions from './expressions.py?raw';
import results from './results.py?raw';
import runtime from './runtime.py?raw';
import truncate from './truncate.py?raw';
import values from './values.py?raw';

/** One operation, in either table of expressions.py. */
const TABLE_ROW = /^ {4}"([^"]+)": .*\n/gm;
const TABLE = /^(?:#.*\n)?_(?:LOOKUPS|OPERATIONS): /;

/** A statement, with all that is indented under it, that only a prompt with a certain key needs. */
const NEEDED_FOR_KEY = /^(( +).*?) {2}# needs (\w+)\n((?:\2 .*\n)*)/gm;

function wordsOf(code: string): string[] {
  return code.match(/\b_\w+/g) ?? [];
}

/** The runtime, without the operations that the prompt does not use and the functions that nothing then calls. */
export function runtimeFor(prompt: CompiledPrompt, callers: string): string {
  const json = JSON.stringify(prompt);
  // `map` and `select` name a filter or a test in an argument.
  const isUsed = (op: string): boolean =>
    json.includes(`"op":"${op}"`) || json.includes(`"value":"${op.replace(/^(?:\||is )/, '')}"`);
  const hasKey = (key: string): boolean => json.includes(`"${key}":`);
  const blocks = [results, expressions, ...(hasKey('maxTokens') ? [truncate] : []), values, runtime]
    .map((file) =>
      file.replace(NEEDED_FOR_KEY, (_, line, _indent, key, body) => (hasKey(key) ? `${line}\n${body}` : '')),
    )
    .flatMap((file) => file.trimEnd().split(/\n{3,}/))
    .map((block) => (TABLE.test(block) ? withRows(block, isUsed) : block));
  const functions = new Map(
    blocks.flatMap((block) => Array.from(block.matchAll(/^def (\w+)/g), ([, name]) => [name, block])),
  );
  const optional = new Set(functions.values());
  const kept = new Set([callers, ...blocks.filter((block) => !optional.has(block))]);
  for (const block of kept) for (const word of wordsOf(block)) kept.add(functions.get(word) ?? block);
  return blocks.filter((block) => kept.has(block)).join('\n\n\n');
}

function withRows(tables: string, isUsed: (op: string) => boolean): string {
  return tables.replace(TABLE_ROW, (row, op: string) => (isUsed(op) ? row : ''));
}
