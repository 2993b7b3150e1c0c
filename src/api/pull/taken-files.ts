import type { Compilation } from '../../compiler/index.js';
import type { BuiltAgent, Output } from '../../compiler/model.js';
import type { WriteRecord } from '../../snapshot/lock/write-record.js';
import { placeKey } from '../../snapshot/managed-block.js';
import { hashOfText, textOfOutput } from '../../snapshot/output-text.js';
import type { Plan } from '../../snapshot/plan/plan.js';

/** A file whose text the sources hold, or held until this pull. */
interface TakenFile {
  readonly built: BuiltAgent;
  readonly output: Output;
  /** The text by which a build will know the file again. */
  readonly saved: string;
  /** The base of a later edit. */
  readonly text: string;
  /** Whether it had edits that changed the sources. */
  readonly changedSources: boolean;
}

/** The record that lets a build replace these files. */
export function withTaken(record: WriteRecord, taken: readonly TakenFile[], commit: string | undefined): WriteRecord {
  const paths = new Set(taken.map(({ output }) => placeKey(output.path, output)));
  const entries = taken.map(({ built, output, saved, changedSources }) => ({
    path: output.path,
    hash: hashOfText(saved, output),
    ...(output.managed && { managed: output.managed.name }),
    from: output.mirrors?.path,
    agent: built.name,
    ...(changedSources && { pulledOver: hashOfText(textOfOutput(output), output) }),
  }));
  return {
    ...record,
    files: [...record.files, ...entries],
    pulled: [
      ...taken.map(({ output, text }) => ({ path: placeKey(output.path, output), text, commit })),
      ...(record.pulled ?? []).filter(({ path }) => !paths.has(path)),
    ],
  };
}

/** Outputs that are up to date, though no build here wrote them. Once a pull changes their sources, nothing shows that. */
export function unrecordedOutputs({ agents }: Compilation, { steps }: Plan, record: WriteRecord): TakenFile[] {
  const stale = new Set(steps.map(({ key }) => key));
  const recorded = new Set(record.files.map(({ path, hash }) => `${path} ${hash}`));
  return agents.flatMap((built) =>
    built.outputs.flatMap((output) => {
      const text = textOfOutput(output);
      const isKnown =
        stale.has(placeKey(output.realPath, output)) || recorded.has(`${output.path} ${hashOfText(text, output)}`);
      return isKnown ? [] : { built, output, saved: text, text, changedSources: false };
    }),
  );
}
