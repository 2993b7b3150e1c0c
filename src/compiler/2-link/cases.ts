import { isRecord } from '../../base/collections.js';
import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import { schemaTree, syntaxProblem } from '../1-parse/tools/input-schema.js';
import type { PromptCase } from '../model/agent.js';
import type { CaseSpec } from '../model/manifest.js';
import type { Sources } from './sources.js';

/** The deepest of these keys that is there. */
function placeIn(field: Field | undefined, [key, ...rest]: readonly string[]): Span | undefined {
  const child = field?.isMap ? field.entries.find((each) => each.key === key) : field?.items[Number(key)];
  return child && (placeIn(child, rest) ?? child.keyAt);
}

export function readCase(spec: CaseSpec, sources: Sources, report: Report): PromptCase | undefined {
  const { values: given, at } = spec;
  if (!given || given.isMap) {
    const values = (given?.data ?? {}) as PromptCase['values'];
    return { spec, values, locate: (path) => placeIn(given, path) ?? at };
  }
  const ref = sources.file(given.path, report);
  const source = ref && sources.text(ref, given.at, report);
  if (!source) return undefined;
  const syntax = syntaxProblem(source.text);
  const values: unknown = syntax ? undefined : JSON.parse(source.text);
  if (isRecord(values)) {
    const start = { source, start: 0, end: 1 };
    return { spec, values, locate: (path) => (path.length ? (placeIn(schemaTree(source), path) ?? start) : at) };
  }
  const notAnObject = { start: 0, end: 1, message: "a case's values must be one JSON object" };
  reportYamlProblems([syntax ?? notAnObject], source, 'case-invalid', report);
  return undefined;
}
