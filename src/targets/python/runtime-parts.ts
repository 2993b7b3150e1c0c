import type { CompiledPrompt } from '../../runtime/format.js';
import expressions from './expressions.py?raw';
import results from './results.py?raw';
import runtime from './runtime.py?raw';
import truncate from './truncate.py?raw';
import values from './values.py?raw';

/** One operation, in either table of expressions.py. */
const TABLE_ROW = /^ {4}"([^"]+)": .*\n/gm;
const TABLE = /^(?:#.*\n)?_(?:LOOKUPS|OPERATIONS): /;

function wordsOf(code: string): string[] {
  return code.match(/\b_\w+/g) ?? [];
}

/** The runtime, without the operations that the prompt does not use and the functions that nothing then calls. */
export function runtimeFor(prompt: CompiledPrompt, callers: string): string {
  const json = JSON.stringify(prompt);
  // `map` and `select` name a filter or a test in an argument.
  const isUsed = (op: string): boolean =>
    json.includes(`"op":"${op}"`) || json.includes(`"value":"${op.replace(/^(?:\||is )/, '')}"`);
  const blocks = [results, expressions, truncate, values, runtime]
    .flatMap((file) => file.trimEnd().split(/\n\n\n/))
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
