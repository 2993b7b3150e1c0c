import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import { relativePath } from '../base/files/paths.js';
import { type ImportPlan, type ImportSummary, planImport, YAML_FILE } from '../import/index.js';
import { type Staged, stage } from '../io/atomic-write.js';
import { diskHost, readOwnFile, unlessAbsent } from '../io/disk-host.js';
import { lockNameOf, MANIFEST_NAMES, type ManifestPlace, manifestIn } from '../io/find-manifest.js';
import { ignoredByGit } from '../io/git.js';
import { ioRefusal } from '../io/io-errors.js';
import { acquireMutex } from '../io/mutex.js';
import { StateFolder } from '../io/state-folder.js';
import { loadTokenizer } from '../io/tokenizers.js';
import { type Result, resultOf } from '../snapshot/result.js';
import { schemaComment } from './init.js';

export interface ImportOptions {
  readonly strict: boolean;
  readonly onProgress: (activity: string) => void;
}

export interface ImportResult extends Result, ImportSummary {}

/** The manifest to add to or create. Unlike other commands, import never looks above the working folder. */
export function importPlace(config: string | undefined): ManifestPlace {
  const path = resolve(config ?? '.');
  const isFile = config !== undefined && YAML_FILE.test(path);
  const folder = unlessAbsent(path, process.cwd(), () => realpathSync.native(`${isFile ? dirname(path) : path}/`));
  if (!folder) {
    const help = 'give `--config` a folder that exists, or a .yaml file in one';
    throw new Refusal({ code: 'usage-invalid', message: `there is no folder for the manifest ${config}`, help });
  }
  return isFile ? { folder, name: basename(path) } : (manifestIn(folder) ?? { folder, name: MANIFEST_NAMES[0] });
}

function readText(folder: string, name: string): string | undefined {
  const content = readOwnFile(resolve(folder, name), folder);
  return content === 'folder' ? undefined : content?.toString();
}

/** Everything is staged before anything is renamed, so a full disk or a denied write changes no file. */
function writeAll({ writes }: ImportPlan, folder: string, onProgress: ImportOptions['onProgress']): void {
  const staged = new Map<string, Staged>();
  let current = folder;
  try {
    for (const [path, text] of writes) {
      current = path;
      onProgress(`writing ${relativePath(folder, path)}`);
      staged.set(path, stage(path, text));
    }
    for (const [path, file] of staged) {
      current = path;
      file.commit();
      staged.delete(path);
    }
  } catch (error) {
    for (const file of staged.values()) file.discard();
    throw ioRefusal(error, 'write', current, folder);
  }
}

/** Turns the prompts at `paths` into agents of a project. With errors it writes nothing. */
export async function importPrompts(
  paths: readonly string[],
  { folder, name }: ManifestPlace,
  options: ImportOptions,
): Promise<ImportResult> {
  const lockName = lockNameOf(name);
  const makePlan = (): ImportPlan =>
    planImport({
      ...options,
      host: diskHost(folder),
      paths: paths.map((path) => resolve(path)),
      manifestName: name,
      manifestHead: `${schemaComment(folder)}version: 1\n`,
      lockName,
      lock: readText(folder, lockName),
      ignoredByGit,
      tokenizer: loadTokenizer,
    });
  const projectState = (): string => JSON.stringify([readText(folder, name), readText(folder, lockName)]);

  // The mutex lives in .promptc, which a failed import must not create. So it is taken late, and the plan checked.
  const planned = projectState();
  let plan = makePlan();
  if (plan.writes.size) {
    const mutex = await acquireMutex(new StateFolder(folder), () => options.onProgress('waiting for a build'));
    try {
      if (projectState() !== planned) plan = makePlan();
      writeAll(plan, folder, options.onProgress);
    } finally {
      mutex.release();
    }
  }
  const { ok, diagnostics, writes, ...summary } = plan;
  return {
    ...resultOf(diagnostics, ok),
    written: [...writes.keys()].map((path) => relativePath(folder, path)),
    ...summary,
  };
}
