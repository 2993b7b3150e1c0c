// A build writes an imported agent's settings anew from the manifest, so the comments among them would go unnoticed.
import { CST, Lexer } from 'yaml';
import type { Report } from '../../base/diagnostic.js';
import { type Range, type Span, textOf } from '../../base/source-file.js';
import { plural } from '../../base/wording.js';

const TOML_STRING_OR_COMMENT = /"{3}(?:\\.|[^\\])*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*/gs;

function tomlComments(text: string): Range[] {
  const comments = [...text.matchAll(TOML_STRING_OR_COMMENT)].filter(([token]) => token.startsWith('#'));
  return comments.map(({ 0: comment, index }) => ({ start: index, end: index + comment.length }));
}

function yamlComments(text: string): Range[] {
  const comments: Range[] = [];
  let start = 0;
  let isScalar = false;
  for (const token of new Lexer().lex(text)) {
    if (token.startsWith('#') && !isScalar) comments.push({ start, end: start + token.length });
    isScalar = token === CST.SCALAR;
    // These three only mark a place, and are not in the text.
    if (token !== CST.SCALAR && token !== CST.DOCUMENT && token !== CST.FLOW_END) start += token.length;
  }
  return comments;
}

/** `settings` is YAML or TOML. `kept` holds the texts that go into the manifest as they are. */
export function reportComments(settings: Span, kept: readonly unknown[], report: Report): void {
  const { source } = settings;
  const text = textOf(settings);
  const isKept = ({ start, end }: Range): boolean =>
    kept.some((each) => typeof each === 'string' && each.includes(text.slice(start, end).trimEnd()));
  const lost = (source.path.endsWith('.toml') ? tomlComments : yamlComments)(text).filter((range) => !isKept(range));
  if (!lost[0]) return;
  report({
    code: 'import-incomplete',
    at: { source, start: settings.start + lost[0].start, end: settings.start + lost[0].end },
    message: `${plural(lost.length, 'comment')} among this file's settings will not be in the built file`,
    help: "copy what you need to the agent's entry in the manifest",
  });
}
