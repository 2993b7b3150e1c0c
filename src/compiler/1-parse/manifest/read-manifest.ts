import type { Report } from '../../../base/diagnostic.js';
import type { Query, Run } from '../../../base/memo.js';
import type { Located, SourceFile } from '../../../base/source-file.js';
import { Field } from '../../../base/yaml/field.js';
import { parseYaml } from '../../../base/yaml/parse.js';
import { type ParsedYaml, reportYamlProblems } from '../../../base/yaml/tree.js';
import { validate } from '../../../base/yaml/validate.js';
import { callableOf } from '../../language/operations.js';
import { MANIFEST_ADVICE } from '../../model/advice.js';
import type { Manifest } from '../../model/manifest.js';
import type { Extensions } from '../../model/rule.js';
import type { Targets } from '../../model/target.js';
import type { TokenizerName } from '../../model/tokenizer-name.js';
import { readAppended } from './append.js';
import { readFlags } from './flags.js';
import { inherit } from './inherit.js';
import { invalid } from './invalid.js';
import { adviceOnKey } from './key-advice.js';
import { readPlaceholders } from './placeholders.js';
import { placesOfInputs, readAgent, readRuleLevels, readVariable } from './read-agent.js';
import { manifestSchema } from './schema.js';
import { readSharedTexts } from './texts.js';

const SMALLEST_MANIFEST = 'the smallest manifest is `agents: { coder: { fragments: [identity.md] } }`';

function parseManifest(text: string, extensions: Extensions): ParsedYaml {
  const parsed = parseYaml(text);
  if (!parsed.root) return parsed;
  if (parsed.root.kind === 'map')
    return validate(parsed.root, manifestSchema(extensions), (key, known) =>
      adviceOnKey(key, known, extensions.targets),
    );
  const { start, end } = parsed.root;
  return {
    problems: [{ start, end, message: 'the manifest must be a map with the key `agents`', help: SMALLEST_MANIFEST }],
  };
}

function nameOf({ key, keyAt }: Field): Located<string> {
  return { value: key, at: keyAt };
}

function readFilters(top: Field, report: Report): Located<string>[] {
  const filters = top.itemsOf('filters').map(({ located }) => located);
  for (const { value, at } of filters.filter(({ value: name }) => callableOf(`|${name}`)?.signature)) {
    const help = 'remove it from `filters`, or give your own another name';
    report(invalid(at, `the filter \`${value}\` is built in`, help));
  }
  return filters;
}

/** A test would read the flag and `{{name}}` would print the other, so one name would have two values. */
function refuseSharedNames(
  { flagNames, placeholders, placeholderNames, declaredVars }: Manifest,
  report: Report,
): void {
  for (const { value: name, at } of flagNames) {
    const variable = declaredVars.find(({ value }) => value === name);
    const other = variable ?? placeholderNames.find(({ value }) => value === name);
    if (!other && !placeholders.has(name)) continue;
    const related = other && [{ at: other.at, message: 'the other is declared here' }];
    const help = other ? `keep only the flag, which \`{{${name}}}\` prints too; or rename one` : 'rename the flag';
    report(invalid(at, `\`${name}\` is both a flag and a ${variable ? 'var' : 'placeholder'}`, { related, help }));
  }
}

/** `top` has been validated. */
export function manifestOf(top: Field, targets: Targets, report: Report): Manifest {
  const mapOf = <Value>(key: string, read: (field: Field) => Value): Map<string, Value> =>
    new Map(top.entriesOf(key).map((field) => [field.key, read(field)]));
  const project = {
    vars: mapOf('vars', readVariable),
    placeholders: readPlaceholders(top.entriesOf('placeholders'), report),
    declaredPlaceholders: new Set(top.entriesOf('placeholders').map(({ key }) => key)),
    setAt: placesOfInputs(top),
    flags: readFlags(top.entriesOf('flags'), report),
    texts: readSharedTexts(top),
  };
  const isOn = (setting: string): boolean => top.get('jinja')?.get(setting)?.boolean ?? false;
  const written = mapOf('agents', (agent) => agent);
  const builtNames = [...written.values()].filter((agent) => !agent.get('abstract')?.boolean).map(({ key }) => key);
  const budget = top.get('context')?.get('budget');
  const appended = readAppended(top, builtNames, report);
  const agents = [...written.values()]
    .flatMap((agent) => inherit(agent, written, targets, report) ?? [])
    .map((agent) => readAgent(agent, project, report, appended.entriesFor(agent.key)));

  return {
    source: top.at.source,
    written: top,
    targets,
    advice: MANIFEST_ADVICE,
    isComplete: agents.length === written.size && appended.isComplete,
    layers: top.itemsOf('sources').map(({ path }) => path),
    outDir: top.get('outDir')?.path,
    hasPromptFiles: !top.entries.some(({ key, isNull }) => key === 'outDir' && isNull),
    lock: top.get('lock')?.text === 'paths' ? 'paths' : 'full',
    root: top.get('root')?.path,
    declaredVars: [top, ...written.values()]
      .flatMap((owner) => owner.entriesOf('vars').filter((field) => owner === top || !field.isNull))
      .map(nameOf),
    flagNames: top.entriesOf('flags').map(nameOf),
    placeholderNames: [top, ...written.values()].flatMap((owner) => owner.entriesOf('placeholders')).map(nameOf),
    placeholders: project.placeholders,
    declaredPlaceholders: project.declaredPlaceholders,
    jinja: { trimBlocks: isOn('trimBlocks'), lstripBlocks: isOn('lstripBlocks') },
    filters: readFilters(top, report),
    literal: new Set(top.itemsOf('literal').map(({ text }) => text)),
    logic: top.get('logic')?.text === 'everywhere' ? 'everywhere' : 'prose',
    rules: readRuleLevels(top),
    tokenizer: (top.get('tokenizer')?.text ?? 'o200k_base') as TokenizerName,
    runtimes: top.get('runtimes')?.items.map(({ text }) => text),
    contextBudget: budget && { value: budget.number, at: budget.at },
    texts: project.texts,
    mirrors: top.itemsOf('mirrors').map((mirror) => ({
      from: mirror.itemsOf('from').map(({ path }) => path),
      agent: readAgent(inherit(mirror, written, targets, report) ?? mirror, project, report),
    })),
    agents,
  };
}

const MANIFEST_YAML: Query<string, ParsedYaml, Extensions> = {
  storedAs: 'manifest',
  compute: (text, { context }) => parseManifest(text, context),
};

export function readManifest(source: SourceFile, run: Run<Extensions>, report: Report): Manifest | undefined {
  const { root, problems } = run.ask(MANIFEST_YAML, source.text);
  reportYamlProblems(problems, source, 'manifest-invalid', report);
  if (!root) return undefined;

  const top = new Field(root, source);
  const isForLint = ['rules', 'runtimes', 'context'].some((key) => top.get(key));
  if (!top.entriesOf('agents').length && !top.get('mirrors') && !isForLint && !problems.length) {
    const at = top.get('agents')?.keyAt ?? source.path;
    report(invalid(at, 'there are no agents', SMALLEST_MANIFEST));
  }
  const manifest = manifestOf(top, run.context.targets, report);
  refuseSharedNames(manifest, report);
  return problems.length ? { ...manifest, isComplete: false } : manifest;
}
