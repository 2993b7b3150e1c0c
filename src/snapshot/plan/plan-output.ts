import type { Output } from '../../compiler/model.js';
import { linesLostInMerge } from '../conflicts.js';
import { isPullUndone } from '../lock/write-record.js';
import { builtPartOf } from '../managed-block.js';
import { textOfFile } from '../output-text.js';
import { asBuilt } from '../retyped.js';
import type { FileHistory } from './base.js';
import { entryFor, type KnownHashes, withBase } from './ownership.js';
import { planCopy } from './plan-copy.js';
import { type Outcome, planFile } from './plan-file.js';
import { describeEdits, describeForeign, describeUnknown } from './refusal.js';

interface OutputInput {
  readonly history: FileHistory;
  readonly modeOf: (realPath: string) => number | undefined;
}

/** A pulled file may be replaced only while the sources hold its edits. Where they may not, a copy is saved first. */
function planByHashes(output: Output, file: Buffer | undefined, stored: KnownHashes, input: OutputInput): Outcome {
  const { realPath, copy } = output;
  const unpulled = stored.recorded.filter(({ pulledOver }) => !pulledOver);
  const known = isPullUndone(stored.recorded, output) ? { ...stored, recorded: unpulled } : stored;
  const outcome = copy ? planCopy({ realPath, copy }, file, known, input.modeOf) : planFile(output, file, known);
  const isPulled = 'bytes' in outcome && known.recorded.some((entry) => entry === outcome.replaces && entry.pulledOver);
  if (!isPulled) return outcome;
  const base = input.history.baseOf(output, file, output);
  const isCommittedBuild = file && 'text' in base && base.built && base.text === textOfFile(file, output);
  return isCommittedBuild ? outcome : { ...outcome, backup: file };
}

/** Decides what a build does with the file in an output's place. History is asked only if no stored hash matches. */
export function planOutput(
  output: Output,
  agent: string,
  file: Buffer | undefined,
  stored: KnownHashes,
  input: OutputInput,
): Outcome {
  const byHashes = planByHashes(output, file, stored, input);
  if (!file || !('bytes' in byHashes) || byHashes.replaces) return byHashes;
  // A file with no markers may be a whole output of an earlier build, which a new block would double.
  const getsNewBlock = output.managed && stored.locked.length > 0;
  if (byHashes.state !== 'unknown' && !getsNewBlock) return byHashes;

  const base = input.history.baseOf(output, file, output);
  const known = withBase(stored, base, agent);
  const outcome = planByHashes(output, file, known, input);
  if (outcome.state !== 'unknown') return outcome;
  if (
    output.mirrors?.isTranslated &&
    'text' in base &&
    asBuilt(builtPartOf(file, output), output, base.text) === base.text
  )
    return { state: 'outdated', bytes: outcome.bytes };

  if (input.history.isUnmerged(output.realPath)) {
    const wasBuilt = (side: string): unknown =>
      entryFor(side, output.managed ? 'block' : 'file', known.locked, known.recorded);
    const droppedLines = output.copy ? [] : linesLostInMerge(builtPartOf(file, output), output.content, wasBuilt);
    return { ...outcome, state: 'outdated', droppedLines };
  }
  if ('text' in base) return { ...outcome, state: 'edited', refusal: describeEdits(output, file, base.text) };
  const isListed = stored.locked.length + stored.recorded.length > 0;
  return { ...outcome, refusal: isListed ? describeUnknown(output, base) : describeForeign(output, file) };
}
