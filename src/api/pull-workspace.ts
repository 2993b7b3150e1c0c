import { FileSystem } from '../base/files/file-system.js';
import type { TextEdit } from '../base/text-edit.js';
import type { Compilation } from '../compiler/index.js';
import { overlay } from '../import/prove/overlay.js';
import { changesForEdits, editablePath } from '../io/edit-sources.js';
import { writeFiles } from '../io/write-files.js';
import { planPull } from '../pull/index.js';
import { outputIn } from '../pull/prove.js';
import { pullSideFiles } from '../pull/side-files.js';
import { compiledBaseline } from '../snapshot/compare/baseline.js';
import { compare } from '../snapshot/compare/compare.js';
import { contentHash } from '../snapshot/lock/lock.js';
import { type Result, resultOf } from '../snapshot/result.js';
import { sweep } from './apply-plan.js';
import { type EditedFile, findEditedFiles } from './context/edited-files.js';
import type { ProjectFolder } from './context/project-folder.js';
import { resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';
import type { PullOptions, PullResult } from './pull.js';

function compileWith(edits: readonly TextEdit[], { workspace, files, history }: RunContext): Compilation {
  const contents = new Map(changesForEdits(edits, files).map(({ realPath, after }) => [realPath, after ?? '']));
  return workspace.compile(new FileSystem(overlay(files.host, contents)), history);
}

/** Lets a build replace the edited files. It comes last, so that a run which is killed before it leaves them protected. */
function recordPulled(found: readonly EditedFile[], changed: ReadonlySet<string>, context: RunContext): void {
  const { workspace } = context;
  const { record } = context.history;
  const files = found.map(({ built, output: { path, managed, content }, saved }) => ({
    path,
    hash: contentHash(saved),
    ...(managed && { managed: true }),
    agent: built.name,
    ...(changed.has(path) && { pulledOver: contentHash(content) }),
  }));
  const pulled = [
    ...found.map(({ output, edited }) => ({ path: output.path, text: edited })),
    ...(record.pulled ?? []).filter(({ path }) => !files.some((file) => file.path === path)),
  ];
  const text = JSON.stringify({ ...record, files: [...record.files, ...files], pulled });
  workspace.state.tryWrite(workspace.stateName('written.json'), text);
}

function pullCompiled(context: RunContext, options: PullOptions): Result & Partial<PullResult> {
  const { workspace, files, compilation } = context;
  const { project } = compilation;
  context.checkLock();
  const found = context.hasErrors ? [] : findEditedFiles(context, options.files ?? []);
  if (!project || context.hasErrors || !found.length) return resultSoFar(compilation, workspace.options);

  const before = context.snapshots;
  const allowsShared = options.shared ?? false;
  const copies = pullSideFiles(found, compilation, allowsShared);
  const plan = planPull({
    compilation,
    manifest: project.manifest,
    outputs: found.filter(({ output }) => !output.copy),
    allowsShared,
    compileWith: (edits) => compileWith(edits, context),
  });
  if ('diagnostics' in plan) return resultOf(plan.diagnostics, false);
  const result = resultSoFar(plan.after, workspace.options);
  if (!result.ok) return result;
  const scope = { isWholeProject: true, showsNewTexts: false };
  const comparison = compare(compiledBaseline(before), workspace.snapshots(plan.after), scope, project.count);
  const copied = copies.map(({ path, ...bytes }) => ({ ...bytes, realPath: editablePath(path, files) }));
  writeFiles([...changesForEdits(plan.edits, files), ...copied], files.host);
  const changed = found.filter((file) => {
    const { copy, content } = file.output;
    if (!copy) return outputIn(plan.after, file)?.content !== content;
    return copies.some(
      ({ path, after }) =>
        path === copy.from.path && contentHash(Buffer.from(after).toString()) !== contentHash(content),
    );
  });
  recordPulled(found, new Set(changed.map(({ output }) => output.path)), context);
  return {
    ...result,
    ...comparison,
    written: [...new Set([...plan.edits.map(({ at }) => at.source), ...copies].map(({ path }) => path))],
    pulled: found.map(({ output }) => output.path),
  };
}

export function pullFolder(folder: ProjectFolder, options: PullOptions): Promise<Result & Partial<PullResult>> {
  return folder.exclusively(async ({ wasAbandoned }) => {
    const context = await RunContext.of(Workspace.in(folder));
    if (wasAbandoned) sweep(context);
    return pullCompiled(context, options);
  });
}
