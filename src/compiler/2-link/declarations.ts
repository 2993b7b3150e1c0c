import type { Report } from '../../base/diagnostic.js';
import type { Ask, Query } from '../../base/memo.js';
import type { Located } from '../../base/source-file.js';
import type { YamlProblem } from '../../base/yaml/tree.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import type { CompileQuery } from '../1-parse/inputs.js';
import { checkInputSchema } from '../1-parse/tools/input-schema.js';
import { isXmlDescription, readXmlDescription } from '../1-parse/tools/xml-description.js';
import type { Declarations, Declared } from '../model/agent.js';
import type { Logic, Manifest, ToolSpec } from '../model/manifest.js';
import { Sources } from './sources.js';

const NO_INPUT = { type: 'object', properties: {} };

const SCHEMA_PROBLEMS: Query<string, readonly YamlProblem[]> = { storedAs: 'input-schema', compute: checkInputSchema };

function readDescription(
  path: Located<string>,
  sources: Sources,
  ask: Ask,
  logic: Logic,
  report: Report,
): Declared | undefined {
  if (!isXmlDescription(path.value)) return readText(path, sources, report);
  const ref = sources.file(path, report);
  const xml = ref && sources.text(ref, path.at, report);
  const content = xml && readXmlDescription(xml, ask, logic, report);
  return content && { ref, at: path.at, content };
}

function readText(path: Located<string>, sources: Sources, report: Report): Declared | undefined {
  const ref = sources.file(path, report);
  const content = ref && sources.fragment(ref, path.at, report);
  return content && { ref, at: path.at, content };
}

function readSchema(
  { schema }: ToolSpec,
  sources: Sources,
  ask: Ask,
  report: Report,
): Pick<Declared, 'schema' | 'schemaSource'> {
  const ref = schema && sources.file(schema, report);
  const source = ref && sources.text(ref, schema.at, report);
  if (!source) return { schema: NO_INPUT };
  const problems = ask(SCHEMA_PROBLEMS, source.text);
  reportYamlProblems(problems, source, 'tool-invalid', report);
  return { schema: problems.length ? NO_INPUT : JSON.parse(source.text), schemaSource: source };
}

/** Reads every declared tool, reminder and template, so that a faulty one is found before an agent needs it. */
export const DECLARATIONS: CompileQuery<Manifest, Declarations> = {
  compute(manifest, run, report) {
    const sources = new Sources(run, manifest);
    const tools = new Map<string, Declared>();
    const reminders = new Map<string, Declared>();
    for (const [name, spec] of manifest.tools) {
      const description = readDescription(spec.description, sources, run.ask, manifest.logic, report);
      const schema = readSchema(spec, sources, run.ask, report);
      if (description) tools.set(name, { ...description, ...schema });
    }
    for (const [name, { path, trigger }] of manifest.reminders) {
      const reminder = readText(path, sources, report);
      if (reminder) reminders.set(name, { ...reminder, trigger });
    }
    const templates = new Map<string, Declared>();
    for (const [name, path] of manifest.templates) {
      const template = readText(path, sources, report);
      if (template) templates.set(name, template);
    }
    return { tools, reminders, templates };
  },
};
