import { basename } from 'node:path';
import { isInside } from '../../base/files/paths.js';
import { hashOf } from '../../base/hash.js';
import type { Finding } from '../../base/problem-list.js';
import { type BuiltAgent, type Output, textsOf } from '../../compiler/model.js';
import { schemaTextOf, stillNeeded, varsByText } from '../lock/kept-texts.js';
import { hashedLogicOf, type Lock, lockText, promptFileOf, type Snapshot } from '../lock/lock.js';
import { isSameLock, type LockInput, nextLock } from '../lock/next-lock.js';
import { type OwnedFile, recordedLock, type WriteRecord } from '../lock/write-record.js';
import { findBlock, placeKey, splitKey } from '../managed-block.js';
import type { Base } from './base.js';
import { planLeftOver, planRetypedCopy } from './left-overs.js';
import { Ownership, type OwnershipInput, withBase } from './ownership.js';
import { foldCase, type Rename, renamesToSpell, spellingOnDisk } from './path-case.js';
import type { Outcome, Rewrite } from './plan-file.js';
import { planOutput } from './plan-output.js';

/** Several steps may change one file, each in its own block. The `bytes` of each hold all their changes. */
export interface Step extends Rewrite {
  readonly path: string;
  readonly realPath: string;
  /** The `placeKey` of its real path. */
  readonly key: string;
  /** Whether it concerns a mirror's copy, which the lock does not list. */
  readonly isMirrored: boolean;
  readonly agent: string;
}

/** What differs between the disk and a fresh build. `check` reports it, and `build` applies it. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly renames: readonly Rename[];
  readonly lock: Lock;
  readonly isLockCurrent: boolean;
  readonly record: WriteRecord;
  readonly isWholeProject: boolean;
  /** Of the agents that were asked for, whether they change or not. */
  readonly outputs: readonly Output[];
  /** Whether an earlier build wrote a file that no agent asks for now. */
  readonly hasFormerOutputs: boolean;
  readonly findings: readonly Finding[];
  /** The errors that `--force` overrides. */
  readonly refusals: readonly Finding[];
}

interface PlanInput extends OwnershipInput, LockInput {
  /** Those that were not asked for too. */
  readonly allAgents: readonly BuiltAgent[];
  readonly lockName: string;
  readonly modeOf: (realPath: string) => number | undefined;
  /** The real paths of the lock and `.promptc`. Like the inputs, they can never be outputs. */
  readonly reservedPaths: readonly string[];
}

/** Unlike the lock, which must be the same in every checkout, the record has the hash of a side file's exact bytes. */
function recordEntriesOf({ built, locked }: Snapshot): OwnedFile[] {
  const byPath = new Map(built.outputs.map((output) => [output.path, output]));
  return locked.outputs.map((output) => {
    const { copy, mirrors } = byPath.get(output.path) ?? {};
    return { ...output, ...(copy && { hash: hashOf(copy.bytes) }), agent: built.name, from: mirrors?.path };
  });
}

function keyOf(file: OwnedFile): string {
  return `${placeKey(file.path, file)} ${file.hash}`;
}

class Planner {
  readonly #input: PlanInput;
  readonly #findings: Finding[] = [];
  readonly #ownership: Ownership;
  readonly #names: ReadonlySet<string>;
  /** The agent of each output that this run builds, by real path. */
  readonly #built: ReadonlyMap<string, string>;
  /** The keys of every agent's outputs. */
  readonly #claimed: ReadonlySet<string>;
  /** A mirror reads them, and a block may stand in them all the same. */
  readonly #mirrorSources: ReadonlySet<string | undefined>;
  /** Each file that has a step, as the steps so far leave it. */
  readonly #changed = new Map<string, Buffer | undefined>();
  #inputsByFoldedPath: ReadonlyMap<string, string> | undefined;

  constructor(input: PlanInput) {
    this.#input = input;
    this.#ownership = new Ownership(input);
    const outputs = input.allAgents.flatMap((built) => built.outputs);
    const emitted = new Set(outputs.map(({ realPath }) => realPath));
    // An agent that was not asked for may have failed before it had outputs.
    const others = [...input.outputPaths].filter((realPath) => !emitted.has(realPath));
    this.#claimed = new Set([...outputs.map((output) => placeKey(output.realPath, output)), ...others]);
    this.#mirrorSources = new Set(input.manifest.agents.map(({ mirror }) => mirror?.ref.realPath));
    this.#names = new Set(input.snapshots.map(({ built }) => built.name));
    this.#built = new Map(
      input.snapshots.flatMap(({ built }) => built.outputs.map(({ realPath }) => [realPath, built.name] as const)),
    );
  }

  #isAskedFor(agent: string): boolean {
    return this.#input.isWholeProject || this.#names.has(agent);
  }

  /** A path in another case is an input too, but only on a disk that takes the two for one file. */
  #isInput(realPath: string): boolean {
    const { files, read } = this.#input;
    if (files.inputs.has(realPath)) return true;
    this.#inputsByFoldedPath ??= new Map([...files.inputs].map((input) => [foldCase(input), input]));
    const input = this.#inputsByFoldedPath.get(foldCase(realPath));
    if (!input || !read(realPath)) return false;
    return spellingOnDisk(realPath, files) === spellingOnDisk(input, files);
  }

  #isProtected(realPath: string): boolean {
    const lowerCase = realPath.toLowerCase();
    return this.#isInput(realPath) || this.#input.reservedPaths.some((path) => isInside(path.toLowerCase(), lowerCase));
  }

  #entriesAt(key: string): OwnedFile[] {
    const { locked, recorded } = this.#ownership.of(key);
    return [...locked, ...recorded];
  }

  /** Whether a folder holds files, at any depth, and all of them pass the test. */
  #holdsOnly(folder: string, test: (realPath: string) => boolean): boolean {
    const entries = [...(this.#input.files.list(folder)?.values() ?? [])];
    const passes = entries.every(({ kind, path }) => (kind === 'folder' ? this.#holdsOnly(path, test) : test(path)));
    return entries.length > 0 && passes;
  }

  #noted(step: Step): Step[] {
    this.#changed.set(step.realPath, step.bytes);
    return [step];
  }

  #stepFor(output: Output, agent: string, afterLeftOvers: ReadonlyMap<string, Buffer | undefined>): Step[] {
    const { path, realPath, at } = output;
    const key = placeKey(realPath, output);
    const isProtected = this.#isProtected(realPath) && !(output.managed && this.#mirrorSources.has(realPath));
    const onDisk = isProtected ? 'protected' : this.#input.read(realPath);
    const found = afterLeftOvers.has(realPath) && !isProtected ? afterLeftOvers.get(realPath) : onDisk;
    const isDeleted = (inner: string): boolean => afterLeftOvers.has(inner) && !afterLeftOvers.get(inner);
    const file = found === 'folder' && this.#holdsOnly(realPath, isDeleted) ? undefined : found;
    if (typeof file === 'string') {
      const message = `${path} is ${file === 'folder' ? 'a folder' : "an input, the lock or promptc's own state"}, so it cannot be an output`;
      this.#findings.push({ code: 'output-conflict', at, message, help: 'choose another path', agent });
      return [];
    }
    const planOn = (bytes: Buffer | undefined): Outcome =>
      planOutput(output, agent, bytes, this.#ownership.of(key), this.#input);
    const outcome = planOn(file);
    // A message is about the file as it is, but its new bytes must keep what the steps of other blocks changed.
    const latest = this.#changed.get(realPath);
    const last = 'bytes' in outcome && latest && latest !== file ? planOn(latest) : outcome;
    if (last.state === 'blocked') this.#findings.push({ ...last.problem, agent });
    if (!('bytes' in outcome) || !('bytes' in last)) return [];
    return this.#noted({
      ...outcome,
      bytes: last.bytes,
      path,
      realPath,
      key,
      agent,
      isMirrored: output.mirrors !== undefined,
    });
  }

  #leftOverStep(key: string): Step[] {
    const { read, history, orphans } = this.#input;
    if (this.#claimed.has(key)) return [];
    const { path: realPath, managed } = splitKey(key);
    const isInput = this.#isInput(realPath);
    const owner = this.#entriesAt(key).find(({ agent }) => this.#isAskedFor(agent));
    const onDisk = owner && (isInput || !this.#isProtected(realPath)) && read(realPath);
    const file = onDisk && this.#changed.has(realPath) ? this.#changed.get(realPath) : onDisk;
    if (!owner || !file || file === 'folder' || this.#ownership.isReleased(key)) return [];
    if (managed && !findBlock(file.toString('latin1'), managed)) return [];
    const { path, agent } = owner;
    const known = this.#ownership.of(key);
    const findBase = (): Base => history.baseOf({ path, realPath, managed }, file);
    const removal =
      planLeftOver(file, known, managed ?? true) ??
      planLeftOver(file, withBase(known, findBase(), agent), managed ?? true) ??
      planRetypedCopy(file, findBase());
    const mayChange = !isInput || (removal?.bytes && this.#mirrorSources.has(realPath));
    if (removal && mayChange)
      return this.#noted({ ...removal, path, realPath, key, agent, isMirrored: orphans.includes(owner) });
    if (!known.locked.length) return [];
    const keep = (reason: string, help: string): void => {
      const message = `${managed ? `the block \`${managed}\` of ` : ''}${path} is no longer an output, but ${reason} left in place`;
      this.#findings.push({ code: 'output-kept', at: path, message, help });
    };
    if (!isInput) {
      const isEdited = known.locked.some(({ hash }) => hash) || 'text' in findBase();
      const help = orphans.includes(owner)
        ? `delete it; to keep it, leave its former source out with \`!\` in the mirror's \`from\``
        : 'delete it if it is not wanted; if a glob matches it, the next build reads it';
      keep(`it ${isEdited ? 'was' : 'may have been'} edited, so it is`, help);
    } else if (removal?.bytes)
      keep('it is read as a source, so its managed block is', 'delete the block and its markers');
    return [];
  }

  #leftOvers(): Step[] {
    const { lockName } = this.#input;
    for (const { path } of this.#ownership.lockedOutside) {
      const message = `${lockName} lists ${path}, which is outside the project; it is left alone`;
      const help = 'a full `promptc build` drops it from the lock';
      this.#findings.push({ code: 'lock-invalid', at: lockName, message, help });
    }
    return this.#ownership.keys.flatMap((key) => this.#leftOverStep(key));
  }

  /** A folder keeps its case if a source is in it, or if it holds a user's files and is not named after the agent. */
  #renames(): Rename[] {
    const { files } = this.#input;
    const respelled = [...this.#ownership.respelled].filter((realPath) => this.#built.has(realPath));
    if (!respelled.length) return [];
    const written = new Set(this.#ownership.keys.map((key) => foldCase(splitKey(key).path)));
    const renames = respelled.flatMap((realPath) =>
      renamesToSpell(realPath, files).filter(
        ({ from, to }) =>
          foldCase(from) === foldCase(realPath) ||
          this.#holdsOnly(from, (inner) =>
            basename(to) === this.#built.get(realPath) ? !files.inputs.has(inner) : written.has(foldCase(inner)),
          ),
      ),
    );
    return [...new Map(renames.map((rename) => [rename.from, rename])).values()];
  }

  /** The record is saved before any output, so it lists each file both as it is now and as it will be. */
  #newRecord(steps: readonly Step[], lock: Lock): WriteRecord {
    const { snapshots, record, isWholeProject } = this.#input;
    const ownKeys = new Set(
      snapshots.flatMap(({ built: { outputs } }) => outputs.map((each) => placeKey(each.realPath, each))),
    );
    // A path may have moved to an agent that this run does not build. That agent's build must still know the file.
    const handedOver = [...this.#claimed]
      .filter((key) => !ownKeys.has(key))
      .flatMap((key) => this.#entriesAt(key).filter(({ agent }) => this.#isAskedFor(agent)));
    // A pulled text that no build has had to rewrite is still someone's edit, which undoing the pull protects again.
    const pulled = new Map(record.files.filter(({ pulledOver }) => pulledOver).map((file) => [keyOf(file), file]));
    const keepingPull = (entry: OwnedFile): OwnedFile[] => {
      const { pulledOver } = pulled.get(keyOf(entry)) ?? {};
      return pulledOver
        ? [
            { ...entry, hash: pulledOver },
            { ...entry, pulledOver },
          ]
        : [entry];
    };
    const files = [
      ...handedOver,
      ...record.files.filter(({ agent }) => !this.#isAskedFor(agent)),
      ...steps.flatMap(({ replaces, agent }) => (replaces ? [{ ...replaces, agent }] : [])),
      ...snapshots.flatMap(recordEntriesOf).flatMap(keepingPull),
    ];
    const texts = snapshots.flatMap(({ built, locked }) => [
      ...built.fragments.filter(
        (_fragment, index) => locked.fragments[index]?.position === null || !promptFileOf(built.name, locked.outputs),
      ),
      ...built.attachments,
      ...built.attachments.flatMap((each) => schemaTextOf(each) ?? []).map((text) => ({ text })),
      ...textsOf(built).flatMap(({ template }) => template ?? []),
      ...hashedLogicOf(built, locked).map((text) => ({ text })),
    ]);
    const isLockedInRecord = lock.paths || this.#input.manifest.mirrors.length > 0;
    const otherAgents = isWholeProject ? [] : isLockedInRecord ? recordedLock(record).agents : lock.agents;
    const agents = new Map([...otherAgents, ...snapshots.map(({ built, locked }) => [built.name, locked] as const)]);
    const kept = isWholeProject ? undefined : stillNeeded(record, [...agents.values()]);
    return {
      files: [...new Map(files.map((file) => [keyOf(file), file])).values()],
      texts: [...new Set([...(kept?.texts ?? []), ...texts.map(({ text }) => text)])],
      vars: { ...kept?.vars, ...Object.fromEntries(snapshots.flatMap(varsByText)) },
      lock: isLockedInRecord ? lockText({ agents, imported: [] }) : undefined,
    };
  }

  plan(): Plan {
    const { snapshots, stored } = this.#input;
    const leftOvers = this.#leftOvers();
    const afterLeftOvers = new Map(this.#changed);
    const written = snapshots.flatMap(({ built }) =>
      built.outputs.flatMap((output) => this.#stepFor(output, built.name, afterLeftOvers)),
    );
    const steps = [...written, ...leftOvers].map((step) => ({ ...step, bytes: this.#changed.get(step.realPath) }));
    const isStillImported = (path: string): boolean => !this.#built.has(this.#ownership.realPathOf(path) ?? '');
    const lock = nextLock(this.#input, isStillImported);
    const isLockCurrent = stored.state === 'valid' && isSameLock(lock, stored.lock);
    return {
      steps,
      renames: this.#renames(),
      lock,
      isLockCurrent,
      record: this.#newRecord(steps, lock),
      isWholeProject: this.#input.isWholeProject,
      outputs: snapshots.flatMap(({ built }) => built.outputs),
      hasFormerOutputs: this.#ownership.keys.some((key) => !this.#claimed.has(key)),
      findings: this.#findings,
      refusals: steps.flatMap(({ refusal, agent }) => (refusal ? { code: 'output-modified', ...refusal, agent } : [])),
    };
  }
}

export function planChanges(input: PlanInput): Plan {
  return new Planner(input).plan();
}
