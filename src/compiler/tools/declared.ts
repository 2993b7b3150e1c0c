import type { ToolDefinition, Trigger } from '../../runtime/format.js';
import type { Report } from '../../source/diagnostic.js';
import type { Located, Span } from '../../source/source-file.js';
import type { Lookup } from '../files/lookups.js';
import type { SourceRef } from '../files/source-tree.js';
import type { Sources } from '../files/sources.js';
import type { Snippet } from '../fold/snippet.js';
import type { Fragment } from '../fragment/parse.js';
import type { Manifest, ToolSpec } from '../manifest/model.js';
import type { Memo } from '../memo.js';
import { reportFlaws } from '../yaml/tree.js';
import { checkInputSchema } from './input-schema.js';
import { isXmlDescription, readXmlDescription } from './xml-description.js';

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
  const flaws = memo.stored('input-schema', source.text, checkInputSchema);
  reportFlaws(flaws, source, 'tool-invalid', report);
  return { schema: flaws.length ? NO_INPUT : JSON.parse(source.text), schemaFile: source.path };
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
