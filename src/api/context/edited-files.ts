import { resolve } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import { Refusal, type Report } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import { suggest } from '../../base/suggest.js';
import type { Output } from '../../compiler/index.js';
import type { EditedOutput } from '../../pull/wanted.js';
import { contentHash } from '../../snapshot/lock/lock.js';
import { isPullUndone } from '../../snapshot/lock/write-record.js';
import { builtPartOf, findBlock } from '../../snapshot/managed-block.js';
import type { Step } from '../../snapshot/plan/plan.js';
import { lastBuiltText } from './last-built-text.js';
import type { RunContext } from './run-context.js';

export interface EditedFile extends EditedOutput {
  readonly bytes: Buffer;
  /** The text by which a build will know the file again. */
  readonly saved: string;
}

/** The real paths of the files that were named, each of which has to be an output. */
function realPathsOf(named: readonly string[], { files, compilation }: RunContext): Set<string | undefined> {
  const outputs = compilation.agents.flatMap((built) => built.outputs);
  const realPaths = named.map((file) => {
    const realPath = files.realPath(resolve(file));
    if (outputs.some((output) => output.realPath === realPath)) return realPath;
    const paths = outputs.map((output) => relativePath(process.cwd(), output.realPath));
    const help = suggest(file, paths, 'name a file that a build writes, or none to pull every edited one');
    throw new Refusal({ code: 'usage-invalid', message: `${file} is not an output`, help });
  });
  return new Set(realPaths);
}

function baseOf(context: RunContext, output: Output): string | undefined {
  const { record, stored } = context.history;
  const known = [
    ...stored.lock.imported,
    record.files.findLast(({ path, pulledOver }) => path === output.path && !pulledOver),
  ];
  const isUnchanged = known.some((file) => file?.hash === contentHash(output.content));
  const pulled = isPullUndone(record.files, output)
    ? undefined
    : record.pulled?.find(({ path }) => path === output.path);
  return pulled?.text ?? lastBuiltText(context, output) ?? (isUnchanged ? output.content : undefined);
}

/** A build replaces these without asking, so a pull that passed over them would seem to have saved their text. */
function reportUnreadable({ path, droppedLines }: Step, output: Output, bytes: Buffer, report: Report): void {
  const refuse = (cause: string, help: string): void =>
    report({ code: 'edit-unmapped', at: path, message: `${path} ${cause}`, help });
  if (droppedLines?.length)
    refuse(
      'was changed by a git merge',
      'run `promptc build`, which saves a copy and lists the lines that no source gives',
    );
  else if (output.managed && !findBlock(bytes.toString('latin1')))
    refuse('has lost the markers of its managed block', 'put them back, or run `promptc build` to add a new block');
  else if (!builtPartOf(bytes, output).trim())
    refuse('has no text left', 'run `promptc build` to write it again, or remove its target from the manifest');
}

function readEdited(
  context: RunContext,
  step: Step,
  output: Output,
  report: Report,
): Omit<EditedFile, 'built'> | undefined {
  const { path, managed, copy } = output;
  const bytes = context.workspace.readOwnBytes(context.files, path);
  if (!bytes || step.replaces) return undefined;
  const base = baseOf(context, output);
  if (!step.refusal) {
    if (base?.trim()) reportUnreadable(step, output, bytes, report);
    return undefined;
  }
  const saved = builtPartOf(bytes, output);
  const file = copy ? { path, text: saved } : decodeSource(path, bytes, report);
  if (!file) return undefined;
  const bom = !copy && output.content.startsWith('\ufeff') ? '\ufeff' : '';
  if (base !== undefined) return { output, file, bytes, saved, base, edited: managed ? saved : bom + file.text };
  report({
    code: 'edit-unmapped',
    at: path,
    message: `no build of ${path} is known, so its edits cannot be told from those of the sources`,
    help: 'bring its text into the sources by hand or with `promptc import`, then run `promptc build --force`',
  });
  return undefined;
}

/** The outputs that were edited since they were built, or those of them that are named. */
export function findEditedFiles(context: RunContext, named: readonly string[]): EditedFile[] {
  const { agents, problems } = context.compilation;
  const wanted = realPathsOf(named, context);
  const steps = new Map(context.plan().steps.map((step) => [step.realPath, step]));
  return agents.flatMap((built) =>
    built.outputs.flatMap((output) => {
      const step = steps.get(output.realPath);
      if (!step || (named.length && !wanted.has(output.realPath))) return [];
      const found = readEdited(context, step, output, problems.reportFor(built.name));
      return found ? { ...found, built } : [];
    }),
  );
}
