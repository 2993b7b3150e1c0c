import { resolve } from 'node:path';
import { applyTextEdits } from '../../base/apply-edits.js';
import { Refusal, usageError } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import { relativePath } from '../../base/files/paths.js';
import type { SourceFile } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import type { TextEdit } from '../../base/text-edit.js';
import { listOf } from '../../base/wording.js';
import { parseYaml } from '../../base/yaml/parse.js';
import { pairOf } from '../../base/yaml/tree.js';
import type { Compilation } from '../../compiler/index.js';
import { rangeOfEntry } from '../../import/place/manifest-text.js';
import { overlay } from '../../import/prove/overlay.js';
import { withMutex } from '../../io/mutex.js';
import { changeUserFiles, refuseReadOnly } from '../../io/user-files.js';
import type { FileChange } from '../../io/write-files.js';
import { type Lock, lockText } from '../../snapshot/lock/lock.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import { lockPathOf, type OpenedProject, openProject, type ProjectOptions } from '../context/project.js';
import { compileFiles } from '../steps/compile.js';
import { recordTextOf, saveWriteRecord, storedLockOf, writeRecordOf } from '../steps/stored.js';
import { otherUsers, reasonToKeep, sourcesOf } from './spare-source.js';

export interface EjectResult extends Result {
  /** `files` stay as they are. `keptSource` is a source that was not removed, and `keptBecause` says why. */
  readonly ejected: readonly {
    readonly name: string;
    readonly files: readonly string[];
    readonly keptSource?: string;
    readonly keptBecause?: string;
  }[];
}

/** A blank line, the schema's comment, or a key with one plain value. A manifest of only these holds nothing of the user's. */
const SET_UP_LINE = /^(?:\s*|# yaml-language-server:.*|(?:sources|agents):[^#]*|\w+:[^#[{]*)$/;

function chosenAgents({ project }: Compilation, asked: readonly string[]): Set<string> {
  const names = project?.manifest.agents.map(({ name }) => name) ?? [];
  const { mirror } = project?.manifest.agents.find((agent) => agent.mirror && asked.includes(agent.name)) ?? {};
  if (mirror) {
    const help = `add \`"!${mirror.ref.name}"\` to the mirror's \`from\`; copies that are committed stay as they are`;
    throw usageError(`${mirror.ref.path} has no entry to remove, since a mirror takes it`, help);
  }
  const unknown = asked.find((name) => !names.includes(name));
  if (unknown === undefined) return new Set(asked.length ? asked : names);
  const help = suggest(unknown, names, `the agents are ${listOf(names)}`);
  throw usageError(`there is no agent \`${unknown}\``, help);
}

function removalsFrom(source: SourceFile, names: ReadonlySet<string>): TextEdit[] {
  const agents = pairOf(parseYaml(source.text).root, 'agents')?.value;
  if (agents?.kind !== 'map') return [];
  return agents.pairs
    .filter(({ key }) => names.has(key.text))
    .map((pair) => ({ at: { source, ...rangeOfEntry(source.text, agents, pair) }, text: '' }));
}

function removalOfMirrors(source: SourceFile): TextEdit[] {
  const { root } = parseYaml(source.text);
  const pair = pairOf(root, 'mirrors');
  if (!root || !pair) return [];
  // A list's items may stand in the column of its key.
  const { start, end } = rangeOfEntry(source.text, root, pair);
  return [{ at: { source, start, end: Math.max(end, pair.value.end) }, text: '' }];
}

function lockWithout(lock: Lock, names: ReadonlySet<string>, paths: ReadonlySet<string>): Lock {
  const others = <Value>(entries: ReadonlyMap<string, Value>): Map<string, Value> =>
    new Map([...entries].filter(([name]) => !names.has(name)));
  return {
    agents: others(lock.agents),
    ...(lock.paths && { paths: others(lock.paths) }),
    imported: lock.imported.filter(({ path }) => !paths.has(path)),
  };
}

/** Removing an entry can break those that stay, through `extends` or an alias. */
function refuseNewErrors(before: Compilation, after: Compilation): void {
  const known = new Set(before.problems.problems().map(({ message }) => message));
  const error = after.problems.problems().find(({ severity, message }) => severity === 'error' && !known.has(message));
  if (!error) return;
  const message = `the agents that stay would not build: ${error.message}`;
  throw new Refusal({ code: 'manifest-invalid', message, help: 'eject them too, or make them independent first' });
}

function ejectFrom(project: OpenedProject): EjectResult {
  const { files, place, lockName } = project;
  const { host } = files;
  const stored = storedLockOf(project);
  const record = writeRecordOf(project);
  const before = compileFiles(project, files);
  const manifest = before.project?.manifest;
  if (!manifest) return { ...resultOf(before.problems.diagnostics(), false), ejected: [] };
  if (stored.state !== 'valid' && stored.state !== 'absent') {
    const message = `${lockName} cannot be read, so the files cannot be taken out of it`;
    throw new Refusal({
      code: 'lock-invalid',
      severity: 'error',
      at: lockName,
      message,
      help: 'run `promptc build` first',
    });
  }
  const names = chosenAgents(before, project.options.agents ?? []);
  const isLast = manifest.agents.every(({ name }) => names.has(name));
  const changeOf = (path: string, after: Uint8Array | undefined): FileChange => {
    const realPath = files.writablePath(path) ?? resolve(host.folder, path);
    const found = project.observations.ask('own', realPath);
    return { realPath, before: found === 'folder' ? undefined : found, after };
  };

  const { realPath: manifestPath, before: saved = new Uint8Array() } = changeOf(place.name, undefined);
  const edits = [
    ...removalsFrom(manifest.source, names),
    ...(isLast && !project.options.agents?.length ? removalOfMirrors(manifest.source) : []),
  ];
  const text = applyTextEdits(Buffer.from(manifest.source.text), edits).toString();
  const after = compileFiles(project, new FileSystem(overlay(host, new Map([[manifestPath, text]]))));
  if (!isLast) refuseNewErrors(before, after);

  const agents = before.agents.filter(({ name }) => names.has(name));
  const users = agents.some(({ agent }) => agent.source) ? otherUsers(project) : new Map<string, string>();
  for (const source of sourcesOf(after)) users.set(source, 'an agent that stays');
  const copies = new Set<string>();
  const ejected = agents.map((built) => {
    const { name, agent, linked, outputs } = built;
    const source = agent.source && !agent.mirror && linked.list.find(({ entry }) => entry === agent.entries[0])?.ref;
    const keptBecause = source ? reasonToKeep(source, built, users, project) : undefined;
    if (source && !keptBecause) copies.add(source.path);
    return {
      name,
      files: outputs.map(({ path }) => path),
      ...(source && keptBecause && { keptSource: source.path, keptBecause }),
    };
  });

  const lock = lockWithout(stored.lock, names, new Set(ejected.flatMap((agent) => agent.files)));
  const isLockNeeded = !isLast && stored.state === 'valid';
  const isSpent = isLast && text.split('\n').every((line) => SET_UP_LINE.test(line));
  // The record and the lock go first: after a kill, no build may take the files for left-overs.
  const changes = [
    { ...changeOf(lockPathOf(project), isLockNeeded ? Buffer.from(lockText(lock)) : undefined), needsNoCopy: true },
    changeOf(place.name, isSpent ? undefined : applyTextEdits(saved, edits)),
    ...[...copies].map((path) => changeOf(path, undefined)),
  ].filter((change) => change.before);
  const recorded = isLast ? [] : record.files.filter(({ agent }) => !names.has(agent));
  // A refusal must come before the record forgets the files.
  refuseReadOnly(changes, host.folder);
  if (recordTextOf(project) !== undefined) saveWriteRecord(project, { ...record, files: recorded });
  const backups = changeUserFiles(changes, host);
  const pathsWhere = (isWritten: boolean): string[] =>
    changes
      .filter((change) => Boolean(change.after) === isWritten)
      .map(({ realPath }) => relativePath(host.folder, realPath));
  return { ...resultOf([], true), written: pathsWhere(true), removed: pathsWhere(false), backups, ejected };
}

/** Takes agents out of the manifest and the lock, and leaves their files. A source that is a mere copy is removed. */
export async function eject(options: ProjectOptions): Promise<EjectResult> {
  const project = openProject(options);
  const onWait = (): void => options.onProgress?.('waiting for a build');
  return withMutex(project.state, onWait, () => ejectFrom(project));
}
