import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { askOnce } from '../../base/memo.js';
import { textOf } from '../../base/source-file.js';
import { hiddenTagTest, nodesOf, parseFragment, recognize, type Vocabulary } from '../../compiler/index.js';
import { TARGETS } from '../../targets/index.js';
import type { AgentFile } from './agent-files.js';

const TAG = String.raw`\{%(?:(?:(?!\{%).){0,100}?%\}|\s*[^\s{]*)`;
const NOTE = String.raw`<!--\s*promptc:(?:.{0,100}?-->|.{0,30})`;
const INCLUDE = String.raw`\{file:[^{}\n"]+\}`;
const TAG_NOTE_OR_INCLUDE = new RegExp(`(?=(${TAG}|${NOTE}|${INCLUDE}))`, 'g');
const PLACEHOLDER_OPENER = /\{\{|<<|\$[<{]/;

/** One piece of syntax can hide another, which shows once the first is text. */
const MOST_ROUNDS = 5;

function tagsNotesAndIncludes({ source: { text } }: AgentFile, bodyStart: number): string[] {
  const outline = outlineOf(text, bodyStart);
  const isHidden = hiddenTagTest(outline, codeTest(text, outline));
  return [...text.matchAll(TAG_NOTE_OR_INCLUDE)]
    .filter(({ index }) => index >= bodyStart && !isHidden(index))
    .map(([, typed = '']) => typed.trimEnd());
}

/** All that promptc would fill, run, drop or complain of in an original, where it is only text. */
export function literalTextsIn(file: AgentFile, vocabulary: Vocabulary): string[] {
  const { source, target } = file;
  const hasOthers = source.text.search(TAG_NOTE_OR_INCLUDE) !== -1;
  if (!hasOthers && !PLACEHOLDER_OPENER.test(source.text)) return [];
  const filledByRuntime = TARGETS.get(target)?.runtimeVariables ?? [];
  const texts = new Set(hasOthers ? tagsNotesAndIncludes(file, parseFragment(source, askOnce, []).bodyStart) : []);
  for (let round = 0, known = -1; known < texts.size && round < MOST_ROUNDS; round++) {
    known = texts.size;
    const { tree } = parseFragment(source, askOnce, [...texts]);
    for (const node of nodesOf(tree, 'field')) if (!node.isInCode || node.isEscaped) texts.add(textOf(node));
    for (const node of nodesOf(tree, 'placeholder')) {
      const isShellStyle = node.spelling === '${NAME}';
      const { kind } = recognize(node, vocabulary);
      const isQuiet = kind === 'text' || (kind === 'unknown' && isShellStyle && filledByRuntime.includes(node.name));
      if (!isQuiet || (node.spelling === '{{NAME}}' && node.isClosed && /^[A-Z][A-Z\d_]*$/.test(node.name)))
        texts.add(textOf(node));
    }
  }
  return [...texts];
}
