// Builds each copy from its source in memory, and compares it with the file that is there.
import { errorsIn } from '../../base/diagnostic.js';
import type { Compilation } from '../../compiler/index.js';
import type { BuiltAgent, Output } from '../../compiler/model.js';
import { textOfFile, textOfOutput } from '../../snapshot/output-text.js';
import type { Destination } from '../destination.js';
import { overlay } from '../prove/overlay.js';
import type { Candidate } from './twins.js';

export interface Pair {
  readonly source: Candidate;
  readonly copy: Candidate;
}

function differenceIn(output: Output, { reader, input }: Destination): string | undefined {
  const { copy, realPath } = output;
  const bytes = reader.bytes(realPath);
  const isSame = bytes && textOfFile(bytes, output) === textOfOutput(output);
  if (!copy) {
    if (isSame) return undefined;
    const hasMovedLinks = output.segments.some(({ kind }) => kind === 'escape') && !output.dataFormat;
    return hasMovedLinks ? 'a link leads to another file in each' : 'their settings differ';
  }
  if (!bytes) return `only one has ${copy.from.name}`;
  if (realPath === copy.from.realPath) return `they share ${copy.from.name} through a link`;
  const isExecutable = (path: string): number => (input.modeOf?.(path) ?? 0) & 0o100;
  return isSame && isExecutable(realPath) === isExecutable(copy.from.realPath)
    ? undefined
    : `they differ in ${copy.from.name}`;
}

/** Compiles a project that has nothing else. `root` is the manifest's. */
export function compileMirrors(mirrors: readonly unknown[], root: string, destination: Destination): Compilation {
  const { host, manifestName } = destination.input;
  const manifest = new Map([[destination.writablePath(manifestName), JSON.stringify({ root, mirrors })]]);
  return destination.compile(overlay(host, manifest));
}

/** Why a mirror would change the copy, for each pair where it would. */
export function faultsOf(pairs: readonly Pair[], root: string, destination: Destination): Map<Pair, string> {
  const mirrors = pairs.map(({ source, copy }) => ({
    from: source.path,
    targets: { [copy.target]: { path: copy.path } },
  }));
  const { agents, problems, project } = compileMirrors(mirrors, root, destination);
  const errors = errorsIn(problems.diagnostics());
  const byEntry = new Map(agents.map((built) => [built.agent.at.start, built]));
  const faultOf = (built: BuiltAgent | undefined): string | undefined => {
    if (!built) return 'it cannot be read';
    const error = errors.find(({ agents: names }) => names.includes(built.name));
    return error?.message ?? built.outputs.map((output) => differenceIn(output, destination)).find(Boolean);
  };
  return new Map(
    pairs.flatMap((pair, index) => {
      const fault = faultOf(byEntry.get(project?.manifest.mirrors[index]?.from[0]?.at.start ?? -1));
      return fault ? [[pair, fault]] : [];
    }),
  );
}
