import { dirname, resolve } from 'node:path';
import { normalizeLineEnds } from '../../base/decode.js';
import { relativePath } from '../../base/files/paths.js';
import { MAX_CHAIN_DEPTH } from '../../base/limits.js';
import { Field } from '../../base/yaml/field.js';
import { parseYaml } from '../../base/yaml/parse.js';
import { filledText, keyed, named, openKeyed, optional, text } from '../../base/yaml/shapes.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import { validate } from '../../base/yaml/validate.js';
import { cutByComment } from '../../base/yaml/values.js';
import { optionsFrom } from '../shared/read-options.js';
import type { Data, Definition, DefinitionFormat, FileReader, ImportedFile } from '../shared/reading.js';
import { options as knownOptions } from './options.js';
import { checkKimiTemplate, hasStrayTag, kimiTokens } from './read-template.js';

/** A setting, and the file that the paths in it are relative to. */
interface Setting {
  readonly field: Field;
  readonly file: string;
}

interface Subagent {
  readonly name: string;
  readonly file: string;
  readonly description: string;
}

/** One file of an `extend` chain. */
interface Link {
  readonly agent: Field;
  readonly file: string;
}

const BUILT_IN_AGENT = 'default';
const BUILT_IN_ARGS: readonly (readonly [string, string])[] = [['ROLE_ADDITIONAL', '']];
const RESOLVED_KEYS = ['extend', 'name', 'system_prompt_path', 'system_prompt_args', 'subagents'];
/** For these, Kimi takes an empty value as no value, so the parent's stays. */
const INHERITED_IF_EMPTY = ['model', 'when_to_use', 'system_prompt_args'];
const NAMED_FILE = /\b(?:extend|system_prompt_path):[ \t]*["']?([^\s"']+)/g;

const agentFileSchema = openKeyed({
  agent: openKeyed({
    extend: optional(filledText),
    name: optional(text),
    system_prompt_path: optional(filledText),
    system_prompt_args: optional(named(text)),
    subagents: optional(named(keyed({ path: filledText, description: filledText }))),
  }),
});

function readAgent(file: string, reader: FileReader): Field | undefined {
  const source = reader.source(file);
  if (!source) return undefined;
  const parsed = parseYaml(source.text);
  const { root, problems } = parsed.root ? validate(parsed.root, agentFileSchema) : parsed;
  const described = problems.map((problem) => ({
    ...problem,
    help: problem.help ?? 'a YAML file is read as a Kimi CLI agent file',
  }));
  reportYamlProblems(described, source, 'import-invalid', reader.report);
  return root && !problems.length ? new Field(root, source).get('agent') : undefined;
}

function namedFile({ field, file }: Setting): string {
  return resolve(dirname(file), field.path.value);
}

function existingFile(setting: Setting, reader: FileReader): string | undefined {
  if (reader.bytes(namedFile(setting))) return namedFile(setting);
  const { at, text: path } = setting.field;
  const help = 'correct the path, which is relative to this file';
  reader.report({ code: 'import-invalid', at, message: `there is no file \`${path}\``, help });
  return undefined;
}

/** The agent's ancestors and then itself, or nothing if the chain is broken. */
function lineageOf(file: string, reader: FileReader, heirs: readonly string[] = []): Link[] | undefined {
  const agent = readAgent(file, reader);
  const field = agent?.get('extend');
  if (!agent || !field || field.text === BUILT_IN_AGENT) return agent && [{ agent, file }];
  const parent = existingFile({ field, file }, reader);
  if (!parent) return undefined;
  const visited = [...heirs, reader.realPath(file)];
  if (visited.includes(reader.realPath(parent))) {
    const chain = [...visited, parent].map((member) => reader.pathOf(member)).join(' -> ');
    const message = `agent files extend each other: ${chain}`;
    reader.report({ code: 'extends-cycle', at: field.at, message, help: 'remove one `extend`' });
    return undefined;
  }
  if (visited.length > MAX_CHAIN_DEPTH) {
    const message = `\`extend\` goes over ${MAX_CHAIN_DEPTH} deep`;
    reader.report({ code: 'limit-exceeded', at: field.at, message, help: 'shorten the chain' });
    return undefined;
  }
  return lineageOf(parent, reader, visited)?.concat({ agent, file });
}

function optionsOf(settings: ReadonlyMap<string, Setting>, extendsBuiltIn: boolean, reader: FileReader): Data {
  const fields = [...settings.values()].map(({ field }) => field);
  const options = optionsFrom(
    fields.filter(({ key }) => !RESOLVED_KEYS.includes(key)),
    'kimi-cli',
    knownOptions,
    reader.report,
  );
  if (!extendsBuiltIn) return options;
  // An empty setting switches off what Kimi's own agent has, so it must be written out.
  const isVerbatim = (field: Field): boolean => !RESOLVED_KEYS.includes(field.key) && cutByComment(field) !== '';
  const cleared = fields.filter((field) => field.isNull && !isVerbatim(field)).map(({ key }) => [key, null]);
  const extra = { ...Object.fromEntries(cleared), ...(options.extra as Data | undefined) };
  return { extend: BUILT_IN_AGENT, ...options, ...(cleared.length ? { extra } : {}) };
}

/** Subagents' paths lead from the built file to theirs. */
function subagentOptions(subagents: readonly Subagent[], { builtFile, builtFileOf }: ImportedFile): Data {
  const entries = subagents.map(({ name, file, description }) => {
    const path = relativePath(dirname(builtFile), builtFileOf(file));
    return [name, { path: path.startsWith('../') ? path : `./${path}`, description }];
  });
  return entries.length ? { subagents: Object.fromEntries(entries) } : {};
}

/** The arguments that did not become vars. */
function argOptions(args: ReadonlyMap<string, string>, vars: ReadonlySet<string>): Data {
  const kept = [...args].filter(([name, value]) => value && !vars.has(name));
  return kept.length ? { system_prompt_args: Object.fromEntries(kept) } : {};
}

/** A Kimi CLI agent file. As in Kimi, `system_prompt_args` merge along the `extend` chain and the rest replace. */
function readKimiAgent(file: string, reader: FileReader): Definition | undefined {
  const lineage = lineageOf(file, reader);
  if (!lineage) return undefined;
  const path = reader.pathOf(file);
  const extendsBuiltIn = lineage[0]?.agent.get('extend') !== undefined;
  const settings = new Map(
    lineage.flatMap((link) =>
      link.agent.entries
        .filter(({ key, isNull }) => !isNull || !INHERITED_IF_EMPTY.includes(key))
        .map((field) => [field.key, { field, file: link.file }] as const),
    ),
  );
  const prompt = settings.get('system_prompt_path');
  if (!prompt && !extendsBuiltIn) {
    const help = 'save each prompt in it as a .j2 or a .md file of its own, and import those';
    reader.report({
      code: 'import-invalid',
      at: path,
      message: `${path} is no agent file, since it has no \`system_prompt_path\``,
      help,
    });
    return undefined;
  }
  if (!prompt || prompt.field.isNull) {
    const message = `${path} is left out, since it has no \`system_prompt_path\` and so no prompt to import`;
    const help = "to change Kimi's built-in prompt, save a copy of it and name that in `system_prompt_path`";
    reader.report({ code: 'import-incomplete', at: path, message, help });
    return undefined;
  }
  const promptFile = existingFile(prompt, reader);
  const template = promptFile && reader.source(promptFile);
  if (!promptFile || !template) return undefined;

  const args = new Map([
    ...(extendsBuiltIn ? BUILT_IN_ARGS : []),
    ...lineage
      .flatMap(({ agent }) => agent.entriesOf('system_prompt_args'))
      .map(({ key, text: value }) => [key, normalizeLineEnds(value)] as const),
  ]);
  checkKimiTemplate(template, args, reader.report);
  const listed = settings.get('subagents');
  const subagents = (listed?.field.entries ?? []).map((subagent) => ({
    name: subagent.key,
    file: namedFile({ field: subagent.get('path') ?? subagent, file: listed?.file ?? file }),
    description: subagent.get('description')?.text ?? '',
  }));
  return {
    ownName: lineage.at(-1)?.agent.get('name')?.text.trim(),
    name: settings.get('name')?.field.text,
    options: optionsOf(settings, extendsBuiltIn, reader),
    promptFile,
    prompt: template,
    vars: args,
    parent: lineage.at(-2)?.file,
    subagents,
    tokensIn: (part) => kimiTokens(part, args),
    placedOptions: (imported, vars) => ({
      ...subagentOptions(subagents, imported),
      ...argOptions(args, vars),
    }),
  };
}

export const kimiAgentFormat: DefinitionFormat = {
  isAgentFile: (yaml) => /^agent:/m.test(yaml) && /\b(?:system_prompt_path|extend):/.test(yaml),
  read: readKimiAgent,
  dependenciesIn: (yaml) => Array.from(yaml.matchAll(NAMED_FILE), ([, path = '']) => path),
  isTemplate: (prompt) => /(?:\$\{|\{%[-+]?\s*if)\s*KIMI_/.test(prompt) && !hasStrayTag(prompt),
};
