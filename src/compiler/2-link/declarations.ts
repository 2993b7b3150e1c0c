import type { Report } from '../../base/diagnostic.js';
import type { Ask, Query } from '../../base/memo.js';
import type { Located } from '../../base/source-file.js';
import type { YamlProblem } from '../../base/yaml/tree.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import type { CompileQuery } from '../1-parse/inputs.js';
import { checkInputSchema } from '../1-parse/tools/input-schema.js';
import { isXmlDescription, readXmlDescription } from '../1-parse/tools/xml-description.js';
import type { Declared } from '../model/agent.js';
import type { Logic, TextSpec } from '../model/manifest.js';
import { MANIFEST } from './in-place/mirrors.js';
import { Sources } from './sources.js';

const NO_INPUT = { type: 'object', properties: {} };

const SCHEMA_PROBLEMS: Query<string, readonly YamlProblem[]> = { storedAs: 'input-schema', compute: checkInputSchema };

type Text = Pick<Declared, 'ref' | 'at' | 'content'>;

function readDescription(
  path: Located<string>,
  sources: Sources,
  ask: Ask,
  logic: Logic,
  report: Report,
): Text | undefined {
  if (!isXmlDescription(path.value)) return readText(path, sources, report);
  const ref = sources.file(path, report);
  const xml = ref && sources.text(ref, path.at, report);
  const content = xml && readXmlDescription(xml, ask, logic, report);
  return content && { ref, at: path.at, content };
}

function readText(path: Located<string>, sources: Sources, report: Report): Text | undefined {
  const ref = sources.file(path, report);
  const content = ref && sources.fragment(ref, path.at, report);
  return content && { ref, at: path.at, content };
}

function readSchema(
  { schema }: TextSpec,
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

export const DECLARED: CompileQuery<TextSpec, Declared | undefined> = {
  compute(spec, run, report) {
    const manifest = run.ask(MANIFEST, '');
    if (!manifest) return undefined;
    const sources = new Sources(run, manifest);
    if (spec.kind !== 'tool') {
      const text = readText(spec.path, sources, report);
      return text && { spec, ...text };
    }
    const description = readDescription(spec.path, sources, run.ask, manifest.logic, report);
    const schema = readSchema(spec, sources, run.ask, report);
    return description && { spec, ...description, ...schema };
  },
};
