import { Field } from '../base/yaml/field.js';
import { parseYaml } from '../base/yaml/parse.js';
import { cutByComment, valuesIn } from '../base/yaml/values.js';
import type { Finding, Rule } from '../compiler/model.js';
import { settingsInVerbatim } from './shared/target-settings.js';

/** A comment is set off by more spaces, or has one after its `#`. */
const HASH_WORD = /\S #[^\s#]/;
const COLOR = /^#(?:[0-9a-f]{3}|[0-9a-f]{6})$/i;

/** After one word, as in `model: opus #slow`, it is more likely a comment. */
function looksCut({ key, text, isNull }: Field, cut: string, isProse: boolean): boolean {
  if (isProse || key === 'description' || key === 'title') return true;
  if (isNull) return !text && !cut.includes(' ');
  return text.includes(' ') || /^#\d/.test(cut);
}

/** What a runtime's own file says is written as it was typed, so there only a cut description stops the build. */
function findingsIn(top: Field, isAsTyped: boolean, prose: readonly Field[] = []): Finding[] {
  const proseStarts = new Set(prose.map(({ node }) => node.start));
  return valuesIn(top).flatMap((field): Finding | [] => {
    const rest = cutByComment(field);
    const cut = rest.trim();
    const { source, end } = field.at;
    const start = end + rest.indexOf('#');
    if (!cut || !HASH_WORD.test(source.text.slice(start - 2, start + 2))) return [];
    if (!looksCut(field, cut, proseStarts.has(field.node.start))) return [];
    const at = { source, start, end: start + cut.length };
    const effect = field.text ? `the value ends at \`${field.text.split(' ').at(-1)}\`` : 'the value is empty';
    return {
      severity: isAsTyped && field.key !== 'description' ? 'warning' : 'error',
      at,
      message: `YAML reads \`${cut.split(' ')[0]}\` as the start of a comment, so ${effect}`,
      help: 'put the whole value in quotes; if it is a comment, put a space after the `#`',
      fix: field.isNull && COLOR.test(cut) ? [{ at, text: `"${cut}"` }] : undefined,
    };
  });
}

export const commentCutsValue: Rule<'comment-cuts-value'> = {
  code: 'comment-cuts-value',
  severity: 'error',
  canBeAllowed: true,
  summary: '` #word` cuts or empties an unquoted value in the manifest or in frontmatter.',
  reason:
    'YAML drops the rest of the line without a word. It counts in a description, a title, a var or a value of ' +
    'several words, before a number, and in place of a value. A `#` with a space after it, or with two before it, ' +
    'is taken for a comment.',
  bad: [
    { text: 'Post.\n', agent: 'description: Posts to the #releases room' },
    { text: '---\ncolor: #ff8800\n---\nPost.\n' },
  ],
  good: [
    { text: 'Post.\n', agent: 'description: "Posts to the #releases room"' },
    { text: 'Post.\n', agent: 'description: Posts release notes # for now' },
  ],
  checkText({ data, source, bodyStart, literalTexts }, _project, report) {
    if (!data || !HASH_WORD.test(source.text.slice(0, bodyStart))) return;
    // Only the frontmatter of an agent's `source` reaches a runtime.
    for (const finding of findingsIn(data, true)) report(literalTexts ? finding : { ...finding, severity: 'warning' });
  },
  checkProject({ project: { manifest } }, report) {
    const { root } = HASH_WORD.test(manifest.source.text) ? parseYaml(manifest.source.text) : {};
    if (!root) return;
    const top = new Field(root, manifest.source);
    const vars = [top, ...top.entriesOf('agents')].flatMap((owner) => owner.entriesOf('vars'));
    const typed = valuesIn(top).flatMap((field) => (field.key === 'verbatim' ? settingsInVerbatim(field) : []));
    for (const field of [top, ...typed]) findingsIn(field, field !== top, vars).forEach(report);
  },
};
