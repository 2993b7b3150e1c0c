import { codeTest } from '../base/markdown/code.js';
import { outlineOf } from '../base/markdown/outline.js';
import type { Query } from '../base/memo.js';
import { MOST_PER_CODE_AND_FILE } from '../base/problem-list.js';
import { covers, type Span } from '../base/source-file.js';
import { allSegmentsOf, type Fragment, type Rule, SourceMap, textsOf } from '../compiler/index.js';

/** A block or a partial of Handlebars, a field of Go's, or a name with a field or a filter. `${{ … }}` is a CI expression. */
const FOREIGN =
  /(?<![$\\{])\{\{[-~]?[ \t]*(?:[#^>][ \t]*[a-z]|\.[a-z]|([a-z_]\w*)(?:\.[a-z_]|[ \t]*\|[ \t]*[a-z]))[^{}\n]{0,200}\}\}/gi;

/** What stands around such a tag is another engine's code. Where tags are read, it is an error of its own. */
const UNKNOWN_TAG = /\{%[-+]?\s*(?!(?:if|elif|else|endif|for|endfor)\b)\w/;

/** Each match in prose, with the names under which `literal` may list it: its whole text, and its first word. */
const FOREIGN_SYNTAX: Query<Fragment, readonly { readonly at: Span; readonly names: readonly string[] }[]> = {
  compute({ source: { text }, bodyStart, literal, isJinja, spanOf }, { ask }) {
    if (isJinja || literal === true) return [];
    const matches = [...text.matchAll(FOREIGN)]
      .filter(({ index }) => index >= bodyStart)
      .slice(0, MOST_PER_CODE_AND_FILE + 1);
    if (!matches.length) return [];
    const outline = outlineOf(text, bodyStart);
    const isCode = codeTest(text, outline, ask);
    const refused = outline.paragraphs.filter(({ start, end }) => UNKNOWN_TAG.test(text.slice(start, end)));
    return matches.flatMap(({ 0: found, 1: name = '', index: start }) =>
      literal.has(found) || literal.has(name) || covers(refused, start) || isCode(start)
        ? []
        : { at: spanOf({ start, end: start + found.length }), names: [found, name] },
    );
  },
};

export const templateForeign: Rule<'template-foreign'> = {
  code: 'template-foreign',
  severity: 'warning',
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
    {
      text: '{% for user in USERS %}\n{file:b.md}\n{% endfor %}\n',
      files: { 'sources/b.md': 'Greet {{user.name}}.\n' },
      project: 'vars: { USERS: [{ name: Ada }] }',
    },
  ],
  checkAgent(built, { manifest, ask }, report) {
    let kept: SourceMap | undefined;
    for (const fragment of built.texts) {
      for (const { at, names } of ask(FOREIGN_SYNTAX, fragment)) {
        // What a loop fills, what a note holds and what is an error already does not reach the model as it is.
        kept ??= new SourceMap(
          textsOf(built)
            .flatMap(allSegmentsOf)
            .filter(({ kind }) => kind === 'text' || kind === 'generated'),
        );
        if (names.some((name) => manifest.literal.has(name)) || !kept.rangesOf(at).length) continue;
        report({
          at,
          message: `nothing will run \`${names[0]}\`, so the model reads it as it is`,
          help: 'write it with a placeholder, `{% if … %}` or `{file:…}`; if it is meant as text, put it in backticks',
        });
      }
    }
  },
};
