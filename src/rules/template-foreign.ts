import type { Advice, Finding, Foreign, Rule } from '../compiler/model.js';
import { isRenderedLater } from './shared/is-rendered-later.js';

const BLOCK = /^\{\{[-~]?\s*([#^>]?)\s*(?:(if|unless|each|range|for|with)\s+)?\.?([\w./-]*)/;

function continuesBlock({ kind, text }: Foreign): boolean {
  return kind === 'block' && /^\{\{[-~]?\s*(?:\/|el|end)/.test(text);
}

function blockAdvice(found: Foreign): string {
  const [, mark, keyword, name] = BLOCK.exec(found.text) ?? [];
  if (continuesBlock(found)) return 'write `{% else %}`, `{% endif %}` or `{% endfor %}`';
  if (mark === '>') return `write \`{file:${name}.md}\``;
  if (keyword === 'each' || keyword === 'range' || keyword === 'for')
    return `write \`{% for item in ${keyword === 'for' ? 'LIST' : name} %}\`, then \`{{item}}\`, and \`{% endfor %}\``;
  const test = keyword === 'unless' || mark === '^' ? `not ${name}` : name;
  return `write \`{% if ${test} %}\`, \`{% else %}\` and \`{% endif %}\``;
}

function declaredAdvice({ text, name }: Foreign): string {
  if (text.startsWith('$')) return `for a dollar sign and the value, write \`$<<${name}>>\``;
  if (text.startsWith('{{{')) return `write \`{{${name}}}\`, or \`{<<${name}>>}\` for the value between braces`;
  return `write \`{{${name}}}\`, or test it with \`{% if ${name} %}\``;
}

function findingOf(found: Foreign, advice: Advice): Finding {
  const { kind, at, name, node } = found;
  const remedy = node.startsWord ? 'a backslash before it' : '`<!-- promptc: allow template-foreign -->` above it';
  const asText = `if it is plain text, put ${remedy}`;
  const shown = found.text.length > 60 || found.text.includes('\n') ? 'this' : `\`${found.text}\``;
  const message = `nothing will run ${shown}, so the model reads it as it is`;
  if (kind === 'comment') {
    const help = `write \`{# … #}\`, which is removed; ${asText}`;
    return { at, message: "this comment is another engine's, so the model would read it", help };
  }
  if (kind === 'block') {
    const inCode = node.isInCode ? ', with `logic: everywhere` in the manifest' : '';
    return { at, message, help: `${blockAdvice(found)}${inCode}\n${asText}` };
  }
  if (kind === 'declared')
    return {
      at,
      message: `${message}, although \`${name}\` has a value`,
      help: `${declaredAdvice(found)}\n${asText}`,
    };
  return { at, message, help: `write \`{{name}}\`, and ${advice.declare}\n${asText}` };
}

export const templateForeign: Rule<'template-foreign'> = {
  code: 'template-foreign',
  severity: 'error',
  canBeAllowed: true,
  summary: "Double braces that nothing will run, or another engine's block or comment.",
  reason:
    'The model would read the syntax, every branch and each comment as they are. In code it counts only if it names ' +
    'something that the manifest declares. Braces around names that nothing declares are a warning, unless a ' +
    'program renders the agent.',
  bad: [
    { text: '{{#if admin}}You may delete files.{{/if}}\n' },
    { text: '{{> safety}}\n' },
    { text: '{{! Ask legal first. }}Be brief.\n' },
    { text: 'Greet {{user.name}}.\n' },
    { text: 'Sign as {{ team | upper }}.\n' },
    { text: 'Run `deploy {{{STAGE}}}`.\n', project: 'vars: { STAGE: beta }' },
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
  checkAgent({ agent, foreign }, { manifest }, report) {
    const opened = new Set(
      foreign.filter((each) => each.kind === 'block' && !continuesBlock(each)).map(({ at }) => at.source),
    );
    const severity = isRenderedLater(agent, manifest) ? 'error' : 'warning';
    for (const found of foreign) {
      // One error says how to rewrite a block, with its `else`, its items and its end.
      if (opened.has(found.at.source) && (continuesBlock(found) || found.kind === 'undeclared')) continue;
      report({ ...findingOf(found, manifest.advice), ...(found.kind === 'undeclared' && { severity }) });
    }
  },
};
