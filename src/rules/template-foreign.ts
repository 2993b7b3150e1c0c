import { codeTest } from '../base/markdown/code.js';
import { outlineOf } from '../base/markdown/outline.js';
import { covers } from '../base/source-file.js';
import { nodesOf, type Rule } from '../compiler/index.js';

/** A block or a partial of Handlebars, a field of Go's, or a name with a field or a filter. `${{ … }}` is a CI expression. */
const FOREIGN =
  /(?<![$\\{])\{\{[-~]?[ \t]*(?:[#^>][ \t]*[a-z]|\.[a-z]|([a-z_]\w*)(?:\.[a-z_]|[ \t]*\|[ \t]*[a-z]))[^{}\n]{0,200}\}\}/gi;

/** Such a tag is an error of its own, and what stands around it is another engine's code. */
const UNKNOWN_TAG = /\{%[-+]?\s*(?!(?:if|elif|else|endif|for|endfor)\b)\w/;

export const templateForeign: Rule<'template-foreign'> = {
  code: 'template-foreign',
  severity: 'warning',
  isOptIn: true,
  summary: 'Prose holds template syntax that nothing will run.',
  reason:
    'Text that was moved from Handlebars, Jinja or another engine keeps its tags, and the model reads them as they ' +
    "are. Code does not count, nor does a field of a loop's item, nor a fragment with `template: jinja` or `literal: true`.",
  bad: [
    { text: '{{#if admin}}You may delete files.{{/if}}\n' },
    { text: '{{> safety}}\n' },
    { text: 'Greet {{user.name}}.\n' },
    { text: 'Sign as {{ team | upper }}.\n' },
  ],
  good: [
    { text: '{% if admin %}You may delete files.{% endif %} Be careful.\n', project: 'flags: { admin: true }' },
    { text: 'Our templates use `{{user.name}}`, and our workflows ${{ github.ref }}.\n' },
    {
      text: '{% for user in USERS %}\nGreet {{user.name}}.\n{% endfor %}\n',
      project: 'vars: { USERS: [{ name: Ada }] }',
    },
  ],
  checkText({ source: { text }, bodyStart, tree, literal, isJinja, spanOf }, { manifest, ask }, report) {
    if (isJinja || literal === true || !text.includes('{{')) return;
    const matches = [...text.matchAll(FOREIGN)].filter(({ index }) => index >= bodyStart);
    if (!matches.length) return;
    const outline = outlineOf(text, bodyStart);
    const isCode = codeTest(text, outline, ask);
    const paragraphs = manifest.features.hasLogic ? outline.paragraphs : [];
    const refused = paragraphs.filter(({ start, end }) => UNKNOWN_TAG.test(text.slice(start, end)));
    const [notes, loops] = [nodesOf(tree, 'note'), nodesOf(tree, 'for')];
    for (const { 0: found, 1: name = '', index: start } of matches) {
      const isItem = loops.some((each) => each.loop?.item.value === name && each.start <= start && start < each.end);
      const isLiteral = [name, found].some((listed) => literal.has(listed) || manifest.literal.has(listed));
      if (isItem || isLiteral || covers(notes, start) || covers(refused, start) || isCode(start)) continue;
      report({
        at: spanOf({ start, end: start + found.length }),
        message: `nothing will run \`${found}\`, so the model reads it as it is`,
        help: 'write it with a placeholder, `{% if … %}` or `{file:…}`; if it is meant as text, put it in backticks',
      });
    }
  },
};
