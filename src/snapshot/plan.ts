import { isInside } from '../base/files/paths.js';
import type { ProblemList } from '../base/problem-list.js';
import type { Output } from '../compiler/index.js';
import type { Snapshot } from './baseline.js';
import { contentHash, isSameAgent, type Lock, type LockedFile } from './lock.js';
import { type Claims, planLeftOver, planOutput, type Rewrite } from './plan-file.js';
import type { StoredLock } from './read-lock.js';
import type { OwnedFile, WriteRecord } from './write-record.js';

export interface Step extends Rewrite {
  readonly path: string;
  readonly realPath: string;
  readonly agent: string;
}

/** What differs between the disk and a fresh build. `check` reports it, and `build` applies it. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly lock: Lock;
  readonly isLockCurrent: boolean;
  readonly record: WriteRecord;
}

export interface PlanInput {
  readonly snapshots: readonly Snapshot[];
  /** Whether the agents that have no snapshot are gone, or merely not asked for. */
  readonly isWholeProject: boolean;
  readonly lockName: string;
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  /** Real paths: every agent's outputs, and what must never be written (the inputs, the lock, `.promptc`). */
  readonly outputPaths: ReadonlySet<string>;
  readonly inputPaths: ReadonlySet<string>;
  readonly reservedPaths: readonly string[];
  readonly writablePath: (path: string) => string | undefined;
  readonly read: (realPath: string) => Buffer | 'folder' | undefined;
}

export function filesInLock({ sides }: StoredLock): OwnedFile[] {
  return sides.flatMap(({ agents }) =>
    [...agents].flatMap(([agent, { outputs }]) => outputs.map((output) => ({ ...output, agent }))),
  );
}

function groupByRealPath<File extends LockedFile>(
  files: readonly File[],
  { writablePath }: PlanInput,
): Map<string | undefined, File[]> {
  const groups = new Map<string | undefined, File[]>();
  for (const file of files) {
    const realPath = writablePath(file.path);
    groups.set(realPath, [...(groups.get(realPath) ?? []), file]);
  }
  return groups;
}

class Planner {
  readonly #input: PlanInput;
  readonly #problems: ProblemList;
  readonly #locked: Map<string | undefined, OwnedFile[]>;
  readonly #recorded: Map<string | undefined, OwnedFile[]>;
  readonly #imported: Map<string | undefined, LockedFile[]>;
  readonly #names: ReadonlySet<string>;

  constructor(input: PlanInput, problems: ProblemList) {
    this.#input = input;
    this.#problems = problems;
    this.#locked = groupByRealPath(filesInLock(input.stored), input);
    this.#recorded = groupByRealPath(input.record.files, input);
    this.#imported = groupByRealPath(
      input.stored.sides.flatMap(({ imported }) => imported),
      input,
    );
    this.#names = new Set(input.snapshots.map(({ built }) => built.name));
  }

  #isAskedFor(agent: string): boolean {
    return this.#input.isWholeProject || this.#names.has(agent);
  }

  #isProtected(realPath: string): boolean {
    const lowerCase = realPath.toLowerCase();
    return (
      this.#input.inputPaths.has(realPath) ||
      this.#input.reservedPaths.some((path) => isInside(path.toLowerCase(), lowerCase))
    );
  }

  #claims(realPath: string): Claims {
    const [locked = [], recorded = []] = [this.#locked, this.#recorded].map((files) => files.get(realPath));
    const imported = this.#imported.get(realPath) ?? [];
    const wasBuilt = (text: string): boolean => {
      const fragments = locked.flatMap(({ agent }) => this.#input.stored.lock.agents.get(agent)?.fragments ?? []);
      const hash = contentHash(text);
      return fragments.some((fragment) => fragment.hash === hash);
    };
    return { locked, recorded, imported, wasBuilt };
  }

  #stepFor(output: Output, agent: string): Step[] {
    const { path, realPath, at } = output;
    const report = this.#problems.reportFor(agent);
    const file = this.#isProtected(realPath) ? 'protected' : this.#input.read(realPath);
    if (typeof file === 'string') {
      const message = `${path} is ${file === 'folder' ? 'a folder' : "an input, the lock or promptc's own state"}, so it cannot be an output`;
      report({ code: 'output-conflict', at, message, help: 'choose another path' });
      return [];
    }
    const outcome = planOutput(output, file, this.#claims(realPath));
    if (outcome.state === 'blocked') report(outcome.problem);
    return 'bytes' in outcome ? [{ ...outcome, path, realPath, agent }] : [];
  }

  #leftOvers(): Step[] {
    const { lockName, outputPaths, read } = this.#input;
    for (const { path } of this.#locked.get(undefined) ?? []) {
      const message = `${lockName} lists ${path}, which is outside the project; it is left alone`;
      this.#problems.report({
        code: 'lock-invalid',
        at: lockName,
        message,
        help: 'a full `promptc build` drops it from the lock',
      });
    }
    return [...new Set([...this.#locked.keys(), ...this.#recorded.keys()])].flatMap((realPath): Step[] => {
      if (!realPath || outputPaths.has(realPath) || this.#isProtected(realPath)) return [];
      const owners = [...(this.#locked.get(realPath) ?? []), ...(this.#recorded.get(realPath) ?? [])];
      const owner = owners.find(({ agent }) => this.#isAskedFor(agent));
      const file = owner && read(realPath);
      if (!owner || !file || file === 'folder') return [];
      const { path, agent } = owner;
      const removal = planLeftOver(file, this.#claims(realPath));
      if (removal) return [{ ...removal, path, realPath, agent }];
      if (this.#locked.has(realPath)) {
        const message = `${path} is no longer an output, but it was edited, so it is left in place`;
        this.#problems.report({ code: 'output-kept', at: path, message, help: 'delete it if it is not wanted' });
      }
      return [];
    });
  }

  #newLock(): Lock {
    const { stored, snapshots, writablePath } = this.#input;
    const built = new Set(snapshots.flatMap((snapshot) => snapshot.built.outputs.map(({ realPath }) => realPath)));
    return {
      agents: new Map([
        ...[...stored.lock.agents].filter(([name]) => !this.#isAskedFor(name)),
        ...snapshots.map(({ built: { name }, locked }) => [name, locked] as const),
      ]),
      imported: stored.lock.imported.filter(
        ({ path }) => !this.#input.isWholeProject && !built.has(writablePath(path) ?? ''),
      ),
    };
  }

  /** It is saved before any output, so it must vouch for each file both as it is now and as it will be. */
  #newRecord(steps: readonly Step[]): WriteRecord {
    const { snapshots, record, isWholeProject } = this.#input;
    const files = [
      ...record.files.filter(({ agent }) => !this.#isAskedFor(agent)),
      ...steps.flatMap(({ replaces, agent }) => (replaces ? [{ ...replaces, agent }] : [])),
      ...snapshots.flatMap(({ built, locked }) => locked.outputs.map((output) => ({ ...output, agent: built.name }))),
    ];
    const texts = snapshots.flatMap(({ built, locked }) => [
      ...built.fragments.filter((_fragment, index) => locked.fragments[index]?.position === null),
      ...built.tools,
      ...built.reminders,
    ]);
    return {
      files: [...new Map(files.map((file) => [`${file.path} ${file.hash}`, file])).values()],
      texts: [...new Set([...(isWholeProject ? [] : record.texts), ...texts.map(({ text }) => text)])],
    };
  }

  plan(): Plan {
    const { snapshots, stored } = this.#input;
    const steps = [
      ...snapshots.flatMap(({ built }) => built.outputs.flatMap((output) => this.#stepFor(output, built.name))),
      ...this.#leftOvers(),
    ];
    const lock = this.#newLock();
    const isLockCurrent =
      stored.state === 'valid' &&
      lock.agents.size === stored.lock.agents.size &&
      lock.imported.length === stored.lock.imported.length &&
      [...lock.agents].every(([name, agent]) => isSameAgent(agent, stored.lock.agents.get(name)));
    return { steps, lock, isLockCurrent, record: this.#newRecord(steps) };
  }
}

export function planWrites(input: PlanInput, problems: ProblemList): Plan {
  return new Planner(input, problems).plan();
}
