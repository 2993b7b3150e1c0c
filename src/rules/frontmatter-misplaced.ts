import { covers } from '../base/source-file.js';
import { type Finding, type Fragment, type Manifest, nodesOf, type Rule } from '../compiler/model.js';
import { findFrontmatter } from '../compiler/syntax.js';

/** Comments and white space, up to a line of three hyphens. */
const LEAD = /^(?:[\s\p{Cf}]|<!--(?:(?!-->).)*-->)*(?=---[ \t]*\n)/su;
/** A line that is only a condition, also inside a comment or a note. */
const CONDITION =
  /^[^\S\n]*(?:(?:<!--[^\S\n]*(?:promptc:)?|\{#)[^\S\n]*(?:when|unless|if)\b[:：]?|(?:when|unless)[^\S\n]*[:：=])(.{1,200})$/gim;

function misplacedBlock({ source: { text }, bodyStart, spanOf }: Fragment): Finding | undefined {
  const lead = LEAD.exec(text.slice(bodyStart, bodyStart + 10_000))?.[0];
  // A block at the top that was not read has been reported as it was parsed.
  if (lead === undefined || (!bodyStart && findFrontmatter(text))) return undefined;
  const start = bodyStart + lead.length;
  const length = findFrontmatter(text.slice(start))?.bodyStart;
  if (typeof length !== 'number' || !/\w/.test(text.slice(start, start + length))) return undefined;

  const comments = lead.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, '');
  const block = text.slice(start, start + length).replace(/\n?$/, '\n');
  const obstacle = comments ? 'a comment' : /\p{Cf}/u.test(lead) ? 'an invisible character' : 'a space';
  const moved = block + (comments && `${comments}\n`);
  return {
    at: spanOf({ start, end: start + 3 }),
    message: `these settings follow ${bodyStart ? 'the frontmatter' : obstacle}, so they are not read and reach the model as text`,
    help: bodyStart ? 'move the keys into the first block' : 'move the block to the very top of the file',
    fix: bodyStart ? undefined : [{ at: spanOf({ start: 0, end: start + length }), text: moved }],
  };
}

/** A condition on the project's own flags that stands anywhere in the body. */
function strayCondition({ source, tree, bodyStart, spanOf }: Fragment, { flagNames }: Manifest): Finding | undefined {
  const isCondition = (value: string): boolean => {
    const [first = '', ...others] = value.replace(/-->|#\}/, '').match(/[\w.-]+/g) ?? [];
    const isData = /^\s*[[{]/.test(value);
    const isFlag = flagNames.some((flag) => flag.value === first);
    return isData ? isFlag || /^(?:target|tool|has)$/.test(first) : isFlag && !others.length;
  };
  for (const { 0: line, 1: value = '', index: start } of source.text.matchAll(CONDITION)) {
    if (start < bodyStart || !isCondition(value) || covers(nodesOf(tree, 'code'), start + line.length - 1)) continue;
    return {
      at: spanOf({ start, end: start + line.length }),
      message: 'this condition is not in the frontmatter, so the text would go to every agent',
      help: `start the file with a \`---\` line, then \`when: …\` with a plain colon and a space, then another \`---\` line`,
    };
  }
  return undefined;
}

export const frontmatterMisplaced: Rule<'frontmatter-misplaced'> = {
  code: 'frontmatter-misplaced',
  severity: 'error',
  canBeAllowed: true,
  summary: 'Settings or a condition stand where they are not read, such as after a comment or another block.',
  reason:
    'Frontmatter counts only at the very top of a file. Below a licence comment, say, its conditions are not read, ' +
    'and the model reads them instead. A block that follows an empty one is meant as text, and does not count.',
  bad: [
    { text: '<!-- Copyright Acme -->\n---\nsection: rules\n---\nBe brief.\n' },
    { text: ' ---\nsection: rules\n---\nBe brief.\n' },
    { text: '---\ntitle: Rules\n---\n\n---\nsection: rules\n---\nBe brief.\n' },
    {
      text: '# Rules\n\nwhen: admin\n\nDelete freely.\n',
      project: 'flags: { admin: false }\nrules: { flag-unused: off }',
    },
  ],
  good: [
    { text: '---\nsection: rules\n---\n<!-- Copyright Acme -->\nBe brief.\n' },
    { text: '---\n---\n---\nname: example\n---\nStart each file like that.\n' },
    { text: '<!-- Copyright Acme -->\n---\nBe brief.\n\n---\n' },
  ],
  checkText(fragment, { manifest }, report) {
    const { source, bodyStart, isSnippet, literalTexts, problems } = fragment;
    if (isSnippet || /^---\s*---\s*$/.test(source.text.slice(0, bodyStart))) return;
    const block = misplacedBlock(fragment);
    // A runtime's own file is written as it was typed, and has no conditions.
    if (block) report(literalTexts ? { ...block, severity: 'warning' } : block);
    if (block || literalTexts || problems.some(({ code }) => code.startsWith('frontmatter'))) return;
    const stray = strayCondition(fragment, manifest);
    if (stray) report(stray);
  },
};
