// Tells which runtime a file belongs to, from what each target says of its own files.
import { basename, parse, posix, sep } from 'node:path';
import type { Field } from '../base/yaml/field.js';
import type { FilePlace } from '../compiler/model.js';
import { TARGETS } from './index.js';
import type { Reading, RuntimeTarget } from './shared/reading.js';

/** A target whose files can be imported. */
export interface ReadableTarget extends Reading, Pick<RuntimeTarget, 'options' | 'defaultPath'> {
  readonly target: string;
  /** Matches the end of a path. Its group is the path from the project's root. */
  readonly placePattern: RegExp;
}

function readableTarget(target: string, { options, defaultPath }: RuntimeTarget, reading: Reading): ReadableTarget {
  const place = reading.place?.source ?? defaultPath('*').replaceAll('.', '\\.').replace('*', '.+');
  return { ...reading, target, options, defaultPath, placePattern: new RegExp(`/(${place})$`) };
}

/** In order of name, so that a file that fits two runtimes does not depend on the order of the list of targets. */
export const RUNTIMES: readonly ReadableTarget[] = [...TARGETS]
  .flatMap(([name, target]) => (target.reading ? readableTarget(name, target, target.reading) : []))
  .sort((a, b) => (a.target < b.target ? -1 : 1));

/** The hidden folders that runtimes keep in a project. */
export const RUNTIME_FOLDERS: readonly string[] = RUNTIMES.flatMap(
  ({ defaultPath }) => /^\.[^/]+(?=\/)/.exec(defaultPath('*'))?.[0] ?? [],
);

/** Nearly every repository has this one, so it says nothing of agents by itself. */
export const SHARED_FOLDER = '.github';

/** A place in which a runtime looks for its files. */
export interface Place {
  readonly reading: ReadableTarget;
  /** The file's path from the root of its project. */
  readonly path: string;
}

/** Where one runtime's place lies inside another's, the inner one counts. */
export function placeOf(file: string): Place | undefined {
  const places = RUNTIMES.flatMap((reading) => {
    const path = reading.placePattern.exec(file.replaceAll('\\', '/'))?.[1];
    return path ? { reading, path } : [];
  });
  return places.sort((a, b) => a.path.length - b.path.length)[0];
}

/** A longer suffix, such as `.agent.md`, says more than a shorter one. */
export function runtimeByFileName(file: string): ReadableTarget | undefined {
  const lengthFor = ({ fileName }: ReadableTarget): number => fileName?.exec(basename(file))?.[0].length ?? 0;
  return RUNTIMES.filter(lengthFor).sort((a, b) => lengthFor(b) - lengthFor(a))[0];
}

export function runtimeByPath(file: string): ReadableTarget | undefined {
  return placeOf(file)?.reading ?? runtimeByFileName(file);
}

/** The file's name without the suffix that the target adds, which may be longer than an extension. */
export function stemOf(file: string, reading: ReadableTarget | undefined): string {
  const [, suffix] = basename(reading?.defaultPath('*') ?? '').split('*');
  return suffix && file.endsWith(suffix) ? basename(file, suffix) : parse(file).name;
}

/** The path is from the project's root. */
export function filePlaceOf(path: string): FilePlace {
  const reading = runtimeByPath(`/${path}`);
  const folders = path.split('/').slice(0, -1);
  const hidden = folders.findLastIndex((folder) => /^\.\w/.test(folder));
  const isInstructions = reading?.kind === 'instructions';
  const home = folders.slice(0, hidden === -1 && isInstructions ? undefined : Math.max(0, hidden));
  const stem = stemOf(path, reading);
  // Only a rule or a command is known by its subfolders. Some runtimes look for agents in none.
  const subfolders =
    hidden !== -1 && !reading?.kind && !TARGETS.get(reading?.target ?? '')?.facts ? folders.slice(hidden + 2) : [];
  const name = reading?.kind === 'folder' ? (folders.at(-1) ?? 'skill') : posix.join(...subfolders, stem);
  return {
    target: reading?.target,
    home: home.map((folder) => `${folder}/`).join(''),
    name: isInstructions ? `${stem.toLowerCase()}-md` : name,
  };
}

export function runtimeBySettings(settings: Field): ReadableTarget | undefined {
  return (
    RUNTIMES.find(({ ownKeys }) => settings.entries.some(({ key }) => ownKeys?.includes(key))) ??
    RUNTIMES.find(({ resembles }) => resembles?.(settings))
  );
}

export function isSkippedByRuntime(folder: string): boolean {
  const endsWith = (path: string): boolean => folder.endsWith(`/${path}`.replaceAll('/', sep));
  return RUNTIMES.some(({ skippedFolders }) => skippedFolders?.some(endsWith));
}
