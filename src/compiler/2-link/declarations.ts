import type { Report } from '../../base/diagnostic.js';
import type { Located, Span } from '../../base/source-file.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import type { ToolDefinition, Trigger } from '../../runtime/format.js';
import type { Fragment } from '../1-parse/fragment/parse.js';
import { checkInputSchema } from '../1-parse/tools/input-schema.js';
import { isXmlDescription, readXmlDescription } from '../1-parse/tools/xml-description.js';
import type { Snippet } from '../3-expand/snippet.js';
import type { Memo } from '../memo.js';
import type { Manifest, ToolSpec } from '../model/manifest.js';
import type { Lookup } from './lookups.js';
import type { SourceRef } from './source-tree.js';
import type { Sources } from './sources.js';

/** A tool or a reminder as the manifest declares it, before any agent's vars are filled in. */
export interface Declared {
  readonly ref: SourceRef;
  readonly at: Span;
  readonly content: Fragment | Snippet;
  readonly schema?: ToolDefinition['schema'];
  readonly schemaFile?: string | undefined;
  readonly trigger?: Trigger | undefined;
}

export interface Declarations {
  readonly tools: ReadonlyMap<string, Declared>;
  readonly reminders: ReadonlyMap<string, Declared>;
  readonly lookups: readonly Lookup[];
}

const NO_INPUT = { type: 'object', properties: {} };

function readText(path: Located<string>, mayBeXml: boolean, sources: Sources, report: Report): Declared | undefined {
  const ref = sources.file(path, report);
  if (!ref) return undefined;
  const xml = mayBeXml && isXmlDescription(ref.name) ? (sources.text(ref, path.at, report) ?? null) : undefined;
  const content =
    xml === undefined ? sources.fragment(ref, path.at, report) : xml && readXmlDescription(xml, ref.name, report);
  return content ? { ref, at: path.at, content } : undefined;
}

function readSchema(
  { schema }: ToolSpec,
  sources: Sources,
  memo: Memo,
  report: Report,
): Pick<Declared, 'schema' | 'schemaFile'> {
  const ref = schema && sources.file(schema, report);
  const source = ref && sources.text(ref, schema.at, report);
  if (!source) return { schema: NO_INPUT };
  const problems = memo.stored('input-schema', source.text, checkInputSchema);
  reportYamlProblems(problems, source, 'tool-invalid', report);
  return { schema: problems.length ? NO_INPUT : JSON.parse(source.text), schemaFile: source.path };
}

/** Reads every declared tool and reminder, so that a faulty one is found before an agent needs it. */
export function readDeclarations(manifest: Manifest, sources: Sources, memo: Memo, report: Report): Declarations {
  const tools = new Map<string, Declared>();
  const reminders = new Map<string, Declared>();
  const lookups: Lookup[] = [];
  sources.recording(lookups, () => {
    for (const [name, spec] of manifest.tools) {
      const description = readText(spec.description, true, sources, report);
      const schema = readSchema(spec, sources, memo, report);
      if (description) tools.set(name, { ...description, ...schema });
    }
    for (const [name, { path, trigger }] of manifest.reminders) {
      const reminder = readText(path, false, sources, report);
      if (reminder) reminders.set(name, { ...reminder, trigger });
    }
  });
  return { tools, reminders, lookups };
}
