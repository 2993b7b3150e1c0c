import { findFrontmatter, type Rule } from '../compiler/index.js';

/** Comments and white space, up to a line of three hyphens. */
const LEAD = /^(?:\s|<!--(?:(?!-->).)*-->)*(?=---[ \t]*\n)/s;

export const frontmatterMisplaced: Rule<'frontmatter-misplaced'> = {
  code: 'frontmatter-misplaced',
  severity: 'warning',
  summary: 'A block of settings stands after a comment, a space or another block, so it reaches the model as text.',
  reason:
    'Frontmatter counts only at the very top of a file. Below a licence comment, say, its conditions are not read, ' +
    'and the model reads them instead. A block that follows an empty one is meant as text, and does not count.',
  bad: [
    { text: '<!-- Copyright Acme -->\n---\nsection: rules\n---\nBe brief.\n' },
    { text: ' ---\nsection: rules\n---\nBe brief.\n' },
    { text: '---\ntitle: Rules\n---\n\n---\nsection: rules\n---\nBe brief.\n' },
  ],
  good: [
    { text: '---\nsection: rules\n---\n<!-- Copyright Acme -->\nBe brief.\n' },
    { text: '---\n---\n---\nname: example\n---\nStart each file like that.\n' },
    { text: '<!-- Copyright Acme -->\n---\nBe brief.\n\n---\n' },
  ],
  checkText({ source, bodyStart, isSnippet, spanOf }, _project, report) {
    const { text } = source;
    const lead = isSnippet ? undefined : LEAD.exec(text.slice(bodyStart, bodyStart + 10_000))?.[0];
    if (lead === undefined || /^---\s*---\s*$/.test(text.slice(0, bodyStart))) return;
    // A block at the top that was not read has been reported as it was parsed.
    if (!bodyStart && findFrontmatter(text)) return;
    const start = bodyStart + lead.length;
    const length = findFrontmatter(text.slice(start))?.bodyStart;
    if (typeof length !== 'number' || !/\w/.test(text.slice(start, start + length))) return;

    const comments = lead.trim() && `${lead.trim()}\n`;
    const block = text.slice(start, start + length).replace(/\n?$/, '\n');
    const obstacle = comments ? 'a comment' : 'a space';
    report({
      at: spanOf({ start, end: start + 3 }),
      message: `these settings follow ${bodyStart ? 'the frontmatter' : obstacle}, so they are not read and reach the model as text`,
      help: bodyStart ? 'move the keys into the first block' : 'move the block to the very top of the file',
      fix: bodyStart ? undefined : [{ at: spanOf({ start: 0, end: start + length }), text: block + comments }],
    });
  },
};
