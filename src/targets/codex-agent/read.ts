import { parse, type TomlTable } from 'smol-toml';
import * as v from 'valibot';
import { normalizeLineEnds } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import type { SourceFile } from '../../base/source-file.js';
import { plainData, syntaxErrorIn } from '../shared/parsed-toml.js';
import type { Data, Definition, DefinitionFormat, FileReader } from '../shared/reading.js';
import { options, PROMPT_KEY } from './options.js';

function tableIn(source: SourceFile, report: Report): TomlTable | undefined {
  try {
    return parse(source.text);
  } catch (error) {
    const { offset: start, message } = syntaxErrorIn(source.text, error);
    report({ code: 'target-invalid', at: { source, start, end: start }, message, help: 'correct the TOML' });
    return undefined;
  }
}

function optionsOf(settings: TomlTable): Data {
  const [known, extra]: [Data, Data] = [{}, {}];
  for (const [key, value] of Object.entries(plainData(settings))) {
    const option = options[key];
    (option?.read && v.is(option.schema, value) ? known : extra)[key] = value;
  }
  return Object.keys(extra).length ? { ...known, extra } : known;
}

function readCodexAgent(file: string, reader: FileReader): Definition | undefined {
  const source = reader.source(file);
  const table = source && tableIn(source, reader.report);
  if (!source || !table) return undefined;
  const { name, description, [PROMPT_KEY]: prompt, ...settings } = table;
  if (typeof name !== 'string' || typeof description !== 'string' || typeof prompt !== 'string') {
    reader.report({
      code: 'import-incomplete',
      at: source.path,
      message: `${source.path} is left out, since Codex ignores it too`,
      help: `an agent needs \`name\`, \`description\` and \`${PROMPT_KEY}\``,
    });
    return undefined;
  }
  return {
    ownName: name,
    name,
    options: { description, ...optionsOf(settings) },
    promptFile: file,
    prompt: { path: source.path, text: normalizeLineEnds(prompt) },
    vars: new Map(),
    parent: undefined,
    subagents: [],
    tokensIn: (text) => [{ kind: 'text', text }],
    placedOptions: () => ({}),
  };
}

export const codexAgentFormat: DefinitionFormat = {
  isAgentFile: (toml) => /^[ \t]*developer_instructions[ \t]*=/m.test(toml) && /^[ \t]*name[ \t]*=/m.test(toml),
  read: readCodexAgent,
  dependenciesIn: () => [],
};
