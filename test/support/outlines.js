import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { codeTest } from '../../src/base/markdown/code.js';
import { outlineOf } from '../../src/base/markdown/outline.js';

const NOT_IN_THE_OUTLINE = ['htmlFlow', 'definition'];
const parser = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: NOT_IN_THE_OUTLINE } }]);

/** Headings, and which words are in code: all that the compiler takes from Markdown. */
function summary(text, headings, isCode) {
  return {
    headings: headings.map(({ depth, start, end }) => `${depth} ${text.slice(start, end).trim()}`),
    wordsInCode: [...text.matchAll(/[a-z]+/gi)].map(({ index }) => index).filter(isCode),
  };
}

export function fastOutline(text) {
  const outline = outlineOf(text);
  return summary(text, outline.headings, codeTest(text, outline));
}

export function remarkOutline(text) {
  const headings = [];
  const inCode = new Uint8Array(text.length);
  const visit = ({ type, depth, position: { start, end }, children = [] }) => {
    if (type === 'heading') headings.push({ depth, start: start.offset, end: end.offset });
    if (type === 'code' || type === 'inlineCode') inCode.fill(1, start.offset, end.offset);
    children.forEach(visit);
  };
  visit(parser.parse(text));
  return summary(text, headings, (offset) => inCode[offset] === 1);
}
