import { parse } from 'smol-toml';
import { leadingBlock } from '../../base/markdown/frontmatter.js';
import { lineAt, lineStartAt, type SourceFile } from '../../base/source-file.js';
import { Field } from '../../base/yaml/field.js';
import type { Output, Segment } from '../../compiler/model.js';
import { parseLooseYaml } from '../../compiler/syntax.js';
import { plainData, syntaxErrorIn } from '../../targets/shared/parsed-toml.js';
import { typedLines } from '../../targets/shared/verbatim.js';
import { unmapped } from '../unmapped.js';

/** A setting of an output. In YAML it has its lines, without their indent. */
export interface ReadSetting {
  readonly value: unknown;
  readonly typed?: string | undefined;
}

/** An output as its runtime reads it. */
export interface ReadOutput {
  readonly settings: ReadonlyMap<string, ReadSetting>;
  /** The prompt, without the escapes of the file's format. */
  readonly body: string;
}

function unreadable(file: SourceFile, offset: number, format: string, detail: string): Error {
  const cause = `leaves ${format} that cannot be read: ${detail}`;
  return unmapped(lineAt(file, offset), { cause, help: 'correct it, and pull again' });
}

function readYaml(yaml: string, offset: number, file: SourceFile, under?: string): ReadOutput['settings'] {
  const { root, problems } = parseLooseYaml(yaml);
  const [problem] = problems;
  if (!root && problem) throw unreadable(file, offset + problem.start, 'YAML', problem.message);
  const top = root && new Field(root, { path: '', text: yaml });
  const entries = (under ? top?.get(under) : top)?.entries ?? [];
  return new Map(entries.map((field) => [field.key, { value: field.data, typed: typedLines(field) }]));
}

function readToml(text: string, file: SourceFile, promptKey: string): ReadOutput {
  try {
    const { [promptKey]: body, ...settings } = plainData(parse(text));
    return {
      settings: new Map(Object.entries(settings).map(([key, value]) => [key, { value }])),
      body: `${body ?? ''}`,
    };
  } catch (error) {
    const { offset, message } = syntaxErrorIn(text, error);
    throw unreadable(file, lineStartAt(text, offset), 'TOML', message);
  }
}

/** A link that was rebased is an escape too, but one that the reader sees. */
function withoutJinjaEscapes(segments: readonly Segment[]): Segment[] {
  return segments.flatMap((segment) =>
    segment.kind === 'escape' && segment.text.startsWith('${"') ? segment.replaced : segment,
  );
}

interface Format {
  /** What `read` gives as the body of the output as it is built. */
  readonly body: readonly Segment[];
  read(text: string, file: SourceFile): ReadOutput;
}

/** How an output holds its settings and its prompt. A file whose settings are text of a source is all prompt. */
export function formatOf({ dataFormat, content, segments, prompt }: Output, runsJinja: boolean): Format {
  if (dataFormat?.language === 'toml')
    return { body: prompt.segments, read: (text, file) => readToml(text, file, dataFormat.promptKey) };
  if (dataFormat?.language === 'yaml')
    return {
      body: [],
      read: (text, file) => ({ settings: readYaml(text, 0, file, dataFormat.settingsKey), body: '' }),
    };
  const hasSettings = segments.some(({ kind }) => kind === 'setting');
  const headLength = hasSettings ? (leadingBlock(content)?.end ?? 0) : 0;
  let offset = 0;
  const body = segments.filter(({ text }) => {
    offset += text.length;
    return offset > headLength;
  });
  const read = (text: string, file: SourceFile): ReadOutput => {
    const found = headLength ? leadingBlock(text) : { yaml: { start: 0, end: 0 }, end: 0 };
    if (!found) throw unreadable(file, 0, 'frontmatter', 'it needs a `---` line above it and below it');
    const { yaml, end } = found;
    const rest = text.slice(end);
    return {
      settings: readYaml(text.slice(yaml.start, yaml.end), yaml.start, file),
      body: runsJinja ? rest.replace(/\$\{"(\$\{?|\{[%#])"\}/g, '$1') : rest,
    };
  };
  return { body: withoutJinjaEscapes(body), read };
}
