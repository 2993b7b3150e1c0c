import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { askOnce } from '../../base/memo.js';
import { textOf } from '../../base/source-file.js';
import { type Fragment, nodesOf } from '../../compiler/model.js';
import {
  COMMENT_OPENER,
  hiddenTagTest,
  mayBeMeantToRun,
  NOTE_OPENER,
  parseFragment,
  recognize,
  recognizeForeign,
} from '../../compiler/syntax.js';
import { TARGETS } from '../../targets/index.js';
import type { Vocabulary } from '../place/marks.js';
import type { AgentFile } from './agent-files.js';

const TAG = String.raw`\{%(?:(?:(?!\{%).){0,100}?%\}|\s*[^\s{]*)`;
const NOTE = `${NOTE_OPENER}(?:.{0,100}?-->|.{0,30})`;
const COMMENT = String.raw`${COMMENT_OPENER}(?:.{0,100}?#\}|.{0,30})`;
const INCLUDE = String.raw`\{file:[^{}\n]+\}`;
const TAG_NOTE_OR_INCLUDE = new RegExp(`(?=(${TAG}|${NOTE}|${COMMENT}|${INCLUDE}))`, 'gi');
const OTHER_OPENER = /\{\\?[{ ]|\}\}|｛｛|<[<%]|\$[<{]/;

/** One piece of syntax can hide another, which shows once the first is text. */
const MOST_ROUNDS = 5;

function tagsNotesAndIncludes({ source: { text }, bodyStart, hasLogicInCode }: Fragment): string[] {
  const outline = outlineOf(text, bodyStart);
  const isHidden = hiddenTagTest(outline, codeTest(text, outline), hasLogicInCode);
  const isEscapedTag = (offset: number): boolean => text.startsWith('\\{%', offset - 1);
  return [...text.matchAll(TAG_NOTE_OR_INCLUDE)]
    .filter(({ index }) => index >= bodyStart && (!isHidden(index) || isEscapedTag(index)))
    .map(([, typed = '']) => typed.trimEnd());
}

function placeholdersAndBraces({ tree }: Fragment, { target }: AgentFile, vocabulary: Vocabulary): string[] {
  const filledByRuntime = TARGETS.get(target)?.runtimeVariables ?? [];
  const placeholders = nodesOf(tree, 'placeholder').filter((node) => {
    const { kind } = recognize(node, vocabulary);
    const isRuntimes = kind === 'unknown' && node.spelling === '${NAME}' && filledByRuntime.includes(node.name);
    const isQuiet = kind === 'text' || isRuntimes;
    return !isQuiet || (node.spelling === '{{NAME}}' && node.isClosed && /^[A-Z][A-Z\d_]*$/.test(node.name));
  });
  const braces = nodesOf(tree, 'foreign').filter((node) => recognizeForeign(node, vocabulary).kind !== 'text');
  const tags = nodesOf(tree, 'codeTag').filter(({ text }) => mayBeMeantToRun(text, vocabulary));
  return [...[...braces, ...placeholders].map(textOf), ...tags.map(({ text }) => text)];
}

/** All that promptc would fill, run, drop or complain of in an original, where it is only text. */
export function literalTextsIn(file: AgentFile, vocabulary: Vocabulary): string[] {
  const { source } = file;
  const hasOthers = source.text.search(TAG_NOTE_OR_INCLUDE) !== -1;
  if (!hasOthers && !OTHER_OPENER.test(source.text)) return [];
  const parse = (literalTexts: string[]): Fragment =>
    parseFragment(source, askOnce, { literalTexts, logic: vocabulary.logic });
  const texts = new Set(hasOthers ? tagsNotesAndIncludes(parse([])) : []);
  for (let round = 0, known = -1; known < texts.size && round < MOST_ROUNDS; round++) {
    known = texts.size;
    for (const text of placeholdersAndBraces(parse([...texts]), file, vocabulary)) texts.add(text);
  }
  return [...texts];
}
