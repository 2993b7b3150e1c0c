import { hasErrors } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { TextEdit } from '../../base/text-edit.js';
import type { Compilation } from '../../compiler/index.js';
import { overlay } from '../../import/prove/overlay.js';
import { changesForEdits, editablePath } from '../../io/edit-sources.js';
import { headOf } from '../../io/git/history.js';
import { withMutex } from '../../io/mutex.js';
import { changeUserFiles } from '../../io/user-files.js';
import { planPull } from '../../pull/index.js';
import { outputIn } from '../../pull/prove.js';
import { pullSideFiles } from '../../pull/side-files.js';
import { compiledBaseline } from '../../snapshot/compare/baseline.js';
import { compareAgents } from '../../snapshot/compare/compare.js';
import { textOfFile } from '../../snapshot/output-text.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import { clearTemporaryFiles, type OpenedProject } from '../context/project.js';
import { resultSoFar } from '../context/results.js';
import { compile, compileFiles, snapshotsOf } from '../steps/compile.js';
import { planWrites } from '../steps/plan.js';
import { readPrevious } from '../steps/previous.js';
import { saveWriteRecord } from '../steps/stored.js';
import { type EditedFile, findEditedFiles } from './edited-files.js';
import type { PullOptions, PullResult } from './options.js';
import { unrecordedOutputs, withTaken } from './taken-files.js';

function compileWith(edits: readonly TextEdit[], project: OpenedProject): Compilation {
  const { files } = project;
  const contents = new Map(changesForEdits(edits, files).map(({ realPath, after }) => [realPath, after ?? '']));
  return compileFiles(project, new FileSystem(overlay(files.host, contents)));
}

async function pullProject(project: OpenedProject, options: PullOptions): Promise<Result & Partial<PullResult>> {
  const { files } = project;
  const compilation = await compile(project);
  const previous = readPrevious(project, compilation);
  if (!compilation.project || compilation.hasErrors || previous.hasErrors)
    return resultSoFar(compilation, project.options, previous.findings);
  const { manifest, count } = compilation.project;

  const writes = planWrites(compilation, previous, project);
  const { edited, findings } = findEditedFiles(options.files ?? [], compilation, writes, previous.history, project);
  const verdict = resultSoFar(compilation, project.options, [...previous.findings, ...writes.findings, ...findings]);
  if (!edited.length || hasErrors(verdict.diagnostics)) return verdict;

  const before = compiledBaseline(compilation.snapshots);
  const allowsShared = options.shared ?? false;
  const copies = pullSideFiles(edited, compilation, allowsShared);
  const plan = planPull({
    compilation,
    manifest,
    outputs: edited.filter(({ output }) => !output.copy),
    allowsShared,
    compileWith: (edits) => compileWith(edits, project),
  });
  if ('diagnostics' in plan) return resultOf(plan.diagnostics, false);
  const result = resultSoFar(plan.after, project.options);
  if (!result.ok) return result;
  const scope = { isWholeProject: true, showsNewTexts: false };
  const report = compareAgents(before, snapshotsOf(plan.after.agents, project), scope, count);

  const copied = copies.map(({ path, ...bytes }) => ({ ...bytes, realPath: editablePath(path, files) }));
  const backups = changeUserFiles([...changesForEdits(plan.edits, files), ...copied], files.host);
  const changedSources = (file: EditedFile): boolean => {
    const { copy, content } = file.output;
    if (!copy) return outputIn(plan.after, file)?.content !== content;
    return copies.some(({ path, after }) => path === copy.from.path && Buffer.compare(after, copy.bytes) !== 0);
  };
  const taken = edited.map((file) => ({
    ...file,
    saved: textOfFile(file.bytes, file.output),
    text: file.edited,
    changedSources: changedSources(file),
  }));
  const current = unrecordedOutputs(compilation, writes, previous.record);
  // The record comes last, so that a run which is killed before it leaves the edited files protected.
  saveWriteRecord(project, withTaken(previous.record, [...taken, ...current], headOf(files.host.root)));
  return {
    ...result,
    ...report,
    written: [...new Set([...plan.edits.map(({ at }) => at.source), ...copies].map(({ path }) => path))],
    backups,
    pulled: [...new Set(edited.map(({ output }) => output.path))],
  };
}

export function runPull(project: OpenedProject, options: PullOptions): Promise<Result & Partial<PullResult>> {
  const onWait = (): void => project.options.onProgress?.('waiting for a build');
  return withMutex(project.state, onWait, async () => {
    const result = await pullProject(project, options);
    clearTemporaryFiles(project);
    return result;
  });
}
