import { parseDocument, type YAMLError } from 'yaml';
import { MAX_NESTING } from '../limits.js';
import { lineEndAt, lineStartAt } from '../source-file.js';
import { emptyAt, TreeBuilder } from './build-tree.js';
import { maskPlainRuns, type PlainRun } from './plain-runs.js';
import type { ParsedYaml, YamlProblem } from './tree.js';

/** The YAML parser needs about a kilobyte of memory for each value. */
const MAX_PUNCTUATION = 200_000;
const NEEDS_QUOTES = /^\s*(?:- +)?(?:[\w.-]+: +)?(?:\{\{|[*@`%])|^\s*(?:- +)?[\w.-]+: +[^"'[{].*: /;
const ENTRY_WITHOUT_PATH_KEY = /^ *- +([^\s:]+\.\w+) *\n +\w+:/;

function describeSyntaxError(error: YAMLError, text: string): YamlProblem {
  const start = Math.min(error.pos[0], text.length);
  const range = { start, end: Math.max(start, Math.min(error.pos[1], lineEndAt(text, start))) };
  if (error.code === 'RESOURCE_EXHAUSTION') {
    return { ...range, code: 'limit-exceeded', message: `YAML is nested over ${MAX_NESTING} deep` };
  }
  if (error.code === 'TAB_AS_INDENT') {
    return { ...range, message: 'YAML does not allow a tab as indentation', help: 'indent with spaces' };
  }
  if (error.code === 'MULTIPLE_DOCS') {
    return { ...range, message: 'a second YAML document starts here', help: 'remove the `---` line' };
  }
  const line = text.slice(lineStartAt(text, start), lineEndAt(text, start)).slice(0, 500);
  if (line.startsWith('```')) return { ...range, message: 'a Markdown fence is not YAML', help: 'remove this line' };
  if (/(?:^ *|:|^ *-)\u00a0/.test(line)) {
    return { ...range, message: 'YAML does not take a no-break space (U+00A0) for a space', help: 'type it again' };
  }
  const path = ENTRY_WITHOUT_PATH_KEY.exec(text.slice(lineStartAt(text, start), start + 500))?.[1];
  if (path)
    return { ...range, message: 'an entry with settings needs the key `path`', help: `write \`- path: ${path}\`` };
  const help = NEEDS_QUOTES.test(line) ? 'put the value in quotes' : undefined;
  return { ...range, message: `invalid YAML: ${error.message}`, help };
}

/** One slip makes the parser complain of the following lines too: keep the first of each run. */
function withoutEchoes(errors: readonly YAMLError[], text: string): YAMLError[] {
  let echoesUntil = -1;
  return errors
    .slice(0, 200)
    .sort((a, b) => a.pos[0] - b.pos[0])
    .filter(({ pos: [start] }) => {
      const isFirst = start > echoesUntil;
      echoesUntil = lineEndAt(text, lineEndAt(text, start) + 1);
      return isFirst;
    });
}

export function parseWithRuns(text: string, runs: Map<number, PlainRun> = new Map()): ParsedYaml {
  // The library's own test for repeated keys is quadratic.
  const options = { uniqueKeys: false, prettyErrors: false, merge: false, schema: 'core', resolveKnownTags: false };
  const { errors, contents } = parseDocument(text, options);
  if (errors.length) return { problems: withoutEchoes(errors, text).map((error) => describeSyntaxError(error, text)) };
  const builder = new TreeBuilder(text, runs);
  const root = contents ? builder.build(contents, 0) : emptyAt(0);
  return builder.problems.length ? { problems: builder.problems } : { root, problems: [] };
}

export function parseYaml(text: string): ParsedYaml {
  if (text.length > MAX_PUNCTUATION && text.split(/[\n,[{]|[-?:] /, MAX_PUNCTUATION + 1).length > MAX_PUNCTUATION) {
    return { problems: [{ start: 0, end: 0, code: 'limit-exceeded', message: 'this YAML holds too many values' }] };
  }
  const { masked, runs } = maskPlainRuns(text);
  if (!runs.size) return parseWithRuns(text);
  const quick = parseWithRuns(masked, runs);
  return quick.root && !runs.size ? quick : parseWithRuns(text);
}
