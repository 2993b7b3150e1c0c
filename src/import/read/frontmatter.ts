import type { Problem, Report } from '../../base/diagnostic.js';
import { lineAt, type Range, type SourceFile, type Span } from '../../base/source-file.js';
import { Field } from '../../base/yaml/field.js';
import type { YamlProblem } from '../../base/yaml/tree.js';
import { findFrontmatter, paddedYaml, parseLooseYaml, reportUnreadBlock } from '../../compiler/syntax.js';
import { spanFrom } from './original.js';

export interface SettingsAndBody {
  readonly settings: Field | undefined;
  readonly body: Span;
}

const KEY_WITH_VALUE = /^([\w.-]+):[ \t]+\S/gm;
const UNINDENTED_PROSE = /^(?![\s#\]}]|- |[\w.$-]+[ \t]*:(?:\s|$)|["'][^"'\n]*["'][ \t]*:).+/m;

/** A value that goes on over unindented lines, as the descriptions with examples in generated agents do. */
function unindentedValue(source: SourceFile, yaml: Range): Problem | undefined {
  const text = source.text.slice(yaml.start, yaml.end);
  const prose = UNINDENTED_PROSE.exec(text);
  const keys = [...text.slice(0, prose?.index ?? 0).matchAll(KEY_WITH_VALUE)];
  // Its lines can look like keys, as `user: "Hello"` does, so the nearest key is only the second guess.
  const owner = keys.find(([, key]) => key === 'description') ?? keys.at(-1);
  if (!owner) return undefined;
  return {
    code: 'frontmatter-invalid',
    at: lineAt(source, yaml.start + owner.index),
    message: `\`${owner[1]}\` goes on over lines that are not indented, which YAML does not allow`,
    help: `write \`${owner[1]}: |\`, and put the text below it with each line indented by two spaces`,
  };
}

function syntaxError(source: SourceFile, { code, start, end, message, help }: YamlProblem): Problem {
  const at = { source, start, end };
  return { code: code ?? 'frontmatter-invalid', at, message, help: help ?? 'correct the YAML' };
}

/** Nothing if the YAML is broken. That is one error, since a parser's later complaints follow from its first. */
export function readFrontmatter(source: SourceFile, report: Report): SettingsAndBody | undefined {
  const block = findFrontmatter(source.text);
  if (typeof block?.bodyStart !== 'number') {
    if (block) reportUnreadBlock(source, block, report);
    return { settings: undefined, body: spanFrom(source, 0) };
  }
  const { root, problems } = parseLooseYaml(paddedYaml(source.text, block));
  const [first] = problems;
  if (!first) return { settings: root && new Field(root, source), body: spanFrom(source, block.bodyStart) };
  report((first.code ? undefined : unindentedValue(source, block.yaml)) ?? syntaxError(source, first));
  return undefined;
}
