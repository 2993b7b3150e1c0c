// Gives each adopted file its agent's name, its source and its entry in the manifest.
import { basename, dirname, join } from 'node:path';
import { isWindowsDevice, relativePath } from '../../base/files/paths.js';
import { stemOf } from '../../targets/detect.js';
import { TARGETS } from '../../targets/index.js';
import { STEMS_LOADED_ANYWHERE } from '../../targets/shared/file-names.js';
import type { Data, ImportedFile } from '../../targets/shared/reading.js';
import type { ExistingProject } from '../place/existing-project.js';
import { isOccupied, ownLayer, PREFIXES } from '../place/fragments.js';
import { withSettingsAsText } from '../place/settings-as-text.js';
import { agentName, kebabName, numbered } from '../read/names.js';
import type { Reader } from '../read/reader.js';
import type { AgentFile } from './agent-files.js';
import { literalTextsIn } from './literal-texts.js';

export interface Adoptee extends AgentFile {
  readonly name: string;
  /** Its copy, from the manifest's folder. */
  readonly sourcePath: string;
  readonly entry: Data;
}

/** A runtime would load a source of such a name in any folder, or Windows would take it for a device. */
function fitStem(stem: string): string {
  return STEMS_LOADED_ANYWHERE.includes(stem) || isWindowsDevice(stem) ? `${stem}-source` : stem;
}

function wantedName({ file, reading }: AgentFile, root: string): string {
  if (reading?.kind === 'folder') return agentName(basename(dirname(file)));
  const stem = stemOf(file, reading);
  if (reading?.kind !== 'instructions') return agentName(stem);
  const isAtTop = dirname(file) === root || dirname(file) === join(root, '.github');
  return kebabName(`${isAtTop ? '' : basename(dirname(file))} ${stem} md`);
}

/** The options that steer promptc. All others are in the file's frontmatter. */
function steeringOptions(agentFile: AgentFile, name: string, root: string, reader: Reader): Data {
  const { file, target, reading, source } = agentFile;
  const path = relativePath(root, file);
  const imported: ImportedFile = {
    file,
    name,
    text: source.text,
    builtPath: path,
    builtFile: file,
    reader,
    builtFileOf: (other) => other,
    warn: (message, help) => reader.report({ code: 'import-incomplete', at: source.path, message, help }),
  };
  const added = ['dynamic', 'maxBytes'].flatMap((key) => {
    const value = reading?.addedOptions?.[key]?.(imported);
    return value === undefined ? [] : [[key, Array.isArray(value) && value.length === 1 ? value[0] : value]];
  });
  return { ...(path === TARGETS.get(target)?.defaultPath(name) ? {} : { path }), ...Object.fromEntries(added) };
}

/** `isSyntax` picks the texts that keep their meaning for promptc. */
export function placeAdoptees(
  files: readonly AgentFile[],
  existing: ExistingProject,
  reader: Reader,
  isSyntax: (text: string, file: AgentFile) => boolean = () => false,
): Adoptee[] {
  const layer = ownLayer(existing, reader);
  const names = new Set(existing.agentNames.map((name) => name.toLowerCase()));
  const sourceNames = new Set<string>();
  return files.map((file) => {
    const { target } = file;
    const wanted = wantedName(file, existing.root);
    const isFree = (name: string): boolean => !names.has(name.toLowerCase());
    const name = numbered(
      isFree(wanted) || file.reading?.kind === 'instructions' ? wanted : `${wanted}-${target}`,
      isFree,
    );
    names.add(name.toLowerCase());

    const stem = fitStem(kebabName(name));
    const prefix = PREFIXES.find((folder) => !existing.isGlobbed(`${folder}${target}/${stem}.md`)) ?? '';
    const nameFor = (other: string): string => `${prefix}${target}/${other}.md`;
    const isUnused = (other: string): boolean => !sourceNames.has(other) && !isOccupied(other, existing, reader);
    const path = nameFor(numbered(stem, (other) => isUnused(nameFor(other))));
    sourceNames.add(path);

    const literal = literalTextsIn(file, existing.vocabulary).filter((text) => !isSyntax(text, file));
    const options = steeringOptions(file, name, existing.root, reader);
    const entry = {
      source: literal.length ? { path, literal } : path,
      targets: Object.keys(options).length ? { [target]: options } : target,
    };
    return { ...file, name, sourcePath: reader.pathOf(join(layer, path)), entry: withSettingsAsText(entry, existing) };
  });
}
