import { posix } from 'node:path';
import { textOf } from '../base/source-file.js';
import {
  type Fragment,
  type Manifest,
  nodesOf,
  type Project,
  type ReportFinding,
  type Rule,
  TARGET,
} from '../compiler/model.js';
import { BUILT_IN_PLACEHOLDERS, nameDeclaredInTag, TOOL_LIST } from '../compiler/syntax.js';

const MAKE_LIVE = 'set `logic: everywhere` in the manifest, or `promptc: { logic: everywhere }` in the frontmatter';

/** `target` and `tools` are common words, so they count only beside a name that the project gives them. */
function builtInTestedBy(tag: string, { targets, texts: declared }: Manifest): string | undefined {
  const texts = Array.from(tag.matchAll(/["']([\w-]+)["']/g), ([, text = '']) => text);
  if (/(?<![\w.])target\b(?!\.)/.test(tag) && texts.some((text) => targets.has(text))) return TARGET;
  return declared.some(({ kind }) => kind === 'tool') && /\bin\s+tools\b/.test(tag) ? TOOL_LIST : undefined;
}

function checkIncludes(fragment: Fragment, { exists }: Project, report: ReportFinding): void {
  const { tree, source, spanOf, literal, literalTexts, hasLogicInCode, isSnippet } = fragment;
  if (literal === true || literalTexts || hasLogicInCode || isSnippet || !source.text.includes('{file:')) return;
  for (const block of nodesOf(tree, 'code').filter(({ isFenced }) => isFenced)) {
    for (const { 1: margin = '', 2: path = '', index } of textOf(block).matchAll(/^([ \t>]*)\{file:([^{}\s]+)\}$/gm)) {
      if (!exists(posix.join(posix.dirname(source.path), path))) continue;
      const start = block.start + index + margin.length;
      report({
        at: spanOf({ start, end: start + `{file:${path}}`.length }),
        message: `in code this include stays as text, although there is a file ${path}`,
        help: `to include it, ${MAKE_LIVE}\nif it is plain text, put \`<!-- promptc: allow tag-ambiguous -->\` above the block`,
      });
    }
  }
}

export const tagAmbiguous: Rule<'tag-ambiguous'> = {
  code: 'tag-ambiguous',
  severity: 'error',
  canBeAllowed: true,
  summary: 'A tag in code names something that the manifest declares, or an include there names a file.',
  reason:
    'Prompts about Django or Ansible show such tags, so in a fence or a code span they are text. ' +
    "One that tests the project's own flag was probably meant as logic, and all its branches would reach the model.",
  bad: [
    {
      text: '```sh\n{% if has_git %}git status{% endif %}\n```\n',
      project: 'flags: { has_git: true }',
      agent: 'fragments: [{ path: a.md, when: has_git }]',
    },
  ],
  good: [
    {
      text: '---\npromptc: { logic: everywhere }\n---\n```sh\n{% if has_git %}git status{% endif %}\n```\n',
      project: 'flags: { has_git: true }',
    },
    { text: 'Write `{% if user %}` in Django.\n' },
    { text: '{{user}} writes `\\{% if user %}` in Django.\n', project: 'vars: { user: Ada }' },
  ],
  checkText(fragment, project, report) {
    const { manifest } = project;
    const { tree, spanOf, literal } = fragment;
    checkIncludes(fragment, project, report);
    const tags = nodesOf(tree, 'codeTag');
    if (!tags.length || literal === true) return;
    const declared = [...manifest.declaredVars, ...manifest.flagNames, ...manifest.placeholderNames]
      .map(({ value }) => value)
      .filter((name) => !manifest.literal.has(name) && !literal.has(name));
    const vocabulary = { declared: new Set(declared), known: new Set([...declared, ...BUILT_IN_PLACEHOLDERS.keys()]) };
    for (const { start, text } of tags) {
      const name = nameDeclaredInTag(text, vocabulary) ?? builtInTestedBy(text, manifest);
      if (!name) continue;
      report({
        at: spanOf({ start, end: start + text.length }),
        message: `in code this tag stays as text, although \`${name}\` has a value`,
        help: `to run it, ${MAKE_LIVE}\nif it is plain text, write \`\\{%\``,
      });
    }
  },
};
