import { hasErrors, type Report } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { ProblemList } from '../../base/problem-list.js';
import type { Compilation, Output } from '../../compiler/index.js';
import type { Baseline } from '../../snapshot/compare/baseline.js';
import { compare, noChange } from '../../snapshot/compare/compare.js';
import type { Snapshot } from '../../snapshot/lock/lock.js';
import { type Plan, planWrites } from '../../snapshot/plan/plan.js';
import { isForEdit } from '../../snapshot/plan/refusal.js';
import type { Comparison } from '../../snapshot/result.js';
import { CommittedBuilds } from './committed-builds.js';
import { warnOfIgnoredOutputs } from './ignored-outputs.js';
import { lastBuildOf } from './last-build.js';
import { lastBuiltText } from './last-built-text.js';
import { applyOptions } from './results.js';
import { readSavedTexts } from './saved-texts.js';
import { type History, type Workspace, writtenPaths } from './workspace.js';

/** A fresh compilation of a workspace, beside what the last build left. */
export class RunContext {
  readonly workspace: Workspace;
  readonly files: FileSystem;
  readonly history: History;
  readonly compilation: Compilation;
  readonly committed: CommittedBuilds;
  #snapshots: Snapshot[] | undefined;
  #savedTexts: ReadonlyMap<string, string> | undefined;

  private constructor(workspace: Workspace, files: FileSystem) {
    this.workspace = workspace;
    this.files = files;
    this.history = workspace.history(files);
    this.compilation = workspace.compile(files, this.history);
    this.committed = new CommittedBuilds(workspace, files, this.compilation);
  }

  static async of(workspace: Workspace, files: FileSystem = workspace.open()): Promise<RunContext> {
    const context = new RunContext(workspace, files);
    await applyOptions(context.compilation, workspace.options);
    return context;
  }

  get hasErrors(): boolean {
    return hasErrors(this.compilation.problems.diagnostics(this.workspace.options.agents));
  }

  /** Whether an earlier build wrote a file that no agent asks for now. */
  get hasFormerOutputs(): boolean {
    return writtenPaths(this.history, this.files).some((path) => !this.compilation.project?.outputPaths.has(path));
  }

  get snapshots(): Snapshot[] {
    this.#snapshots ??= this.workspace.snapshots(this.compilation);
    return this.#snapshots;
  }

  /** Each output with the hash that the lock has for it. */
  get hashedOutputs(): { readonly output: Output; readonly hash: string }[] {
    return this.snapshots.flatMap(({ built, locked }) => {
      const hashes = new Map(locked.outputs.map(({ path, hash }) => [path, hash]));
      return built.outputs.map((output) => ({ output, hash: hashes.get(output.path) ?? '' }));
    });
  }

  get savedTexts(): ReadonlyMap<string, string> {
    this.#savedTexts ??= readSavedTexts(this);
    return this.#savedTexts;
  }

  get isWholeProject(): boolean {
    return !this.workspace.options.agents?.length;
  }

  /** Reports a lock that cannot be relied on. */
  checkLock(): void {
    const { lockName, lockPath } = this.workspace;
    const report: Report = (problem) => this.compilation.problems.report({ ...problem, at: lockName });
    const { state } = this.history.stored;
    const realPath = this.files.writablePath(lockPath);
    if (!realPath) {
      report({
        code: 'path-outside',
        message: `${lockName} is a link that leads out of the project`,
        help: 'delete the link',
      });
    } else if (this.workspace.read(realPath) === 'folder') {
      report({
        code: 'output-conflict',
        message: `${lockName} is a folder, so it cannot be the lock`,
        help: 'move it',
      });
    } else if (state === 'newer') {
      report({
        code: 'lock-unsupported',
        message: `${lockName} was written by a newer promptc`,
        help: 'upgrade promptc',
      });
    } else if (state === 'damaged') {
      report({
        code: 'lock-invalid',
        message: `${lockName} is damaged, so the last build is unknown`,
        help: 'restore it from git, or let `promptc build` write it anew',
      });
    }
  }

  compareWith(baseline: Baseline, showsNewTexts = false): Comparison {
    const count = this.compilation.project?.count;
    return count
      ? compare(baseline, this.snapshots, { isWholeProject: this.isWholeProject, showsNewTexts }, count)
      : { agents: [], edits: [] };
  }

  /** What the next build will report, if nothing changes. */
  get nextComparison(): Comparison {
    return noChange(this.snapshots);
  }

  compareWithLastBuild(showsNewTexts = false): Comparison {
    return this.compareWith(lastBuildOf(this), showsNewTexts);
  }

  #planWrites(problems: ProblemList): Plan {
    const { workspace, files, compilation } = this;
    const manifest = compilation.project?.manifest ?? { lock: 'full', agents: [] };
    const { lock, state } = this.history.stored;
    const lacksHashes = lock.paths || (manifest.lock === 'paths' && state !== 'valid');
    const input = {
      manifest,
      isTracked: this.committed.isTracked,
      askGit: lacksHashes ? this.committed.evidenceFor : undefined,
      lastBuiltText: (output: Output): string | undefined => lastBuiltText(this, output),
      ...this.history,
      snapshots: this.snapshots,
      isWholeProject: this.isWholeProject,
      lockName: workspace.lockName,
      outputPaths: compilation.project?.outputPaths ?? new Set<string>(),
      files,
      reservedPaths: [files.writablePath(workspace.lockPath) ?? workspace.lockPath, workspace.state.path],
      modeOf: (realPath: string): number | undefined => workspace.observations.ask('mode', realPath),
      read: (realPath: string): Buffer | 'folder' | undefined => workspace.read(realPath),
    };
    return planWrites(input, problems);
  }

  /** The outputs that were edited since they were built. */
  editedOutputs(): string[] {
    return this.#planWrites(new ProblemList()).steps.flatMap(({ path, refusal }) => (isForEdit(refusal) ? path : []));
  }

  plan(): Plan {
    const plan = this.#planWrites(this.compilation.problems);
    if (!plan.lock.paths) return plan;
    return { ...plan, record: { ...plan.record, notIgnoredUnder: warnOfIgnoredOutputs(this, plan) } };
  }
}
