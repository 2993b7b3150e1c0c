import { resolve } from 'node:path';
import type { Data, ImportedFile } from '../../targets/shared/reading.js';
import { kebabName } from '../read/names.js';
import type { Runtime } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import type { PlacedAgent, Placement } from './agents.js';
import type { ExistingProject } from './existing-project.js';

export interface PlaceContext {
  readonly existing: ExistingProject;
  readonly placement: Placement;
  readonly reader: Reader;
}

function importedFile(
  { original, path = '' }: PlacedAgent,
  { existing, placement, reader }: PlaceContext,
): ImportedFile {
  return {
    file: original.file,
    name: original.name,
    text: original.body.text,
    builtPath: path,
    builtFile: resolve(existing.root, path),
    reader,
    builtFileOf: (other) => placement.builtAt.get(reader.realPath(other)) ?? other,
    warn: (message, help) => reader.report({ code: 'import-incomplete', at: original.path, message, help }),
  };
}

function nameOptions(agent: string, { target, reading, name, options }: Runtime, { warn }: ImportedFile): Data {
  if (name === undefined) return {};
  if (reading.nameRule?.test(name) ?? true) return name === agent ? {} : { name };
  const help = `it is kept under the target's \`extra\`; remove it there to use \`${kebabName(name)}\``;
  warn(`${target} documents no name such as \`${name}\``, help);
  return {
    ...(kebabName(name) === agent ? {} : { name: kebabName(name) }),
    extra: { name, ...(options.extra as Data | undefined) },
  };
}

/** The options that make the target write the file that the runtime had. `vars` are the agent's, in the manifest. */
export function targetOptions(
  agent: PlacedAgent,
  runtime: Runtime,
  vars: ReadonlySet<string>,
  context: PlaceContext,
): Data {
  const { reading } = runtime;
  const imported = importedFile(agent, context);
  reading.check?.(imported);
  const added = Object.entries(reading.addedOptions ?? {}).map(([key, valueFor]) => [key, valueFor(imported)]);
  const { extra, ...naming } = nameOptions(agent.name, runtime, imported);
  return {
    ...(imported.builtPath === reading.defaultPath(agent.name) ? {} : { path: imported.builtPath }),
    ...naming,
    ...Object.fromEntries(added.filter(([, value]) => value !== undefined)),
    ...runtime.options,
    ...(extra ? { extra } : {}),
    ...agent.original.definition?.placedOptions(imported, vars),
  };
}
