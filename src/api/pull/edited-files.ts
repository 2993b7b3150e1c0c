import { resolve } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import { type Problem, type Report, usageError } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import type { Finding } from '../../base/problem-list.js';
import { suggest } from '../../base/suggest.js';
import type { BuiltAgent, Output } from '../../compiler/model.js';
import type { History } from '../../history/history.js';
import { shown } from '../../pull/prove.js';
import { isOlderCopy, revivedLine } from '../../pull/undone-commits.js';
import type { EditedOutput } from '../../pull/wanted.js';
import { findBlock, placeKey } from '../../snapshot/managed-block.js';
import { textOfFile, textOfOutput } from '../../snapshot/output-text.js';
import type { KnownBase } from '../../snapshot/plan/base.js';
import type { Plan, Step } from '../../snapshot/plan/plan.js';
import { asBuilt } from '../../snapshot/retyped.js';
import { type OpenedProject, readWritten } from '../context/project.js';
import type { Compiled } from '../steps/compile.js';

export interface EditedFile extends EditedOutput {
  readonly bytes: Buffer;
}

/** The real paths of the files that were named, each of which has to be an output. */
function realPathsOf(named: readonly string[], { outputs }: Plan, { files }: OpenedProject): Set<string | undefined> {
  const realPaths = named.map((file) => {
    const realPath = files.realPath(resolve(file));
    if (outputs.some((output) => output.realPath === realPath)) return realPath;
    const paths = outputs.map((output) => relativePath(process.cwd(), output.realPath));
    const help = suggest(file, paths, 'name a file that a build writes, or none to pull every edited one');
    throw usageError(`${file} is not an output`, help);
  });
  return new Set(realPaths);
}

function unmapped(path: string, cause: string, help: string): Problem {
  return { code: 'edit-unmapped', at: path, message: `${path} ${cause}`, help };
}

/** A build replaces these without asking, so a pull that passed over them would seem to have saved their text. */
function whyUnreadable({ path, droppedLines }: Step, output: Output, bytes: Buffer): Problem | undefined {
  if (droppedLines?.length) {
    const help = 'run `promptc build`, which saves a copy and lists the lines that no source gives';
    return unmapped(path, 'was changed by a git merge', help);
  }
  if (output.managed && !findBlock(bytes.toString('latin1'), output.managed.name)) {
    const help = 'put them back, or run `promptc build` to add a new block';
    return unmapped(path, 'has lost the markers of its managed block', help);
  }
  if (textOfFile(bytes, output).trim()) return undefined;
  const help = 'run `promptc build` to write it again, or remove its target from the manifest';
  return unmapped(path, 'has no text left', help);
}

/** Text that only looks like an edit must not take a committed change out of the sources. */
function undoneCommit(output: Output, edited: string, base: KnownBase, history: History): Problem | undefined {
  const { path } = output;
  const texts = { base: base.text, edited, current: textOfOutput(output), ...history.textsAround(base) };
  const help = [
    'if you meant that, make the same change in the sources, and pull again',
    'if not, run `promptc build --force`, which saves a copy, and make your edit again',
  ].join('\n');
  const conflict = (cause: string): Problem => ({ code: 'edit-conflict', at: path, message: `${path} ${cause}`, help });
  if (isOlderCopy(texts)) return conflict('takes back committed changes, as if an older copy of it was saved');
  const line = revivedLine(texts);
  return line === undefined ? undefined : conflict(`takes back a change that the sources made to ${shown(line)}`);
}

function readEdited(
  step: Step,
  { built, output, bytes }: Pick<EditedFile, 'built' | 'output' | 'bytes'>,
  history: History,
  report: Report,
): EditedFile[] {
  const { path, managed, copy } = output;
  const refuse = (problem: Problem | undefined): [] => {
    if (problem) report(problem);
    return [];
  };
  const base = history.baseOf(output, bytes, output);
  if (!step.refusal) return 'text' in base && base.text.trim() ? refuse(whyUnreadable(step, output, bytes)) : [];
  if (!('text' in base)) {
    const help = 'bring its text into the sources by hand or with `promptc import`, then run `promptc build --force`';
    return refuse(unmapped(path, `is not what its sources give, and ${base.cause}`, `${base.help}, or ${help}`));
  }
  const own = textOfFile(bytes, output);
  const file = copy ? { path, text: bytes.toString() } : decodeSource(path, bytes, report);
  if (!file) return [];
  const bom = output.content.startsWith('\ufeff') ? '\ufeff' : '';
  const edited = managed || copy ? own : asBuilt(bom + file.text, output, base.text);
  const undone = undoneCommit(output, edited, base, history);
  return undone ? refuse(undone) : [{ built, output, file, bytes, base: base.text, edited }];
}

/** The outputs that were edited since they were built, or those of them that are named. */
export function findEditedFiles(
  named: readonly string[],
  { agents }: Compiled,
  plan: Plan,
  history: History,
  project: OpenedProject,
): { readonly edited: EditedFile[]; readonly findings: Finding[] } {
  const wanted = realPathsOf(named, plan, project);
  const steps = new Map(plan.steps.map((step) => [step.key, step]));
  const findings: Finding[] = [];
  const editedOf = (built: BuiltAgent, output: Output): EditedFile[] => {
    const step = steps.get(placeKey(output.realPath, output));
    const bytes = readWritten(project, output.path);
    if (!step || step.replaces || !bytes || (named.length && !wanted.has(output.realPath))) return [];
    const report: Report = (problem) => void findings.push({ ...problem, agent: built.name });
    return readEdited(step, { built, output, bytes }, history, report);
  };
  return { edited: agents.flatMap((built) => built.outputs.flatMap((output) => editedOf(built, output))), findings };
}
