// Compiles the project as it would be after the adoption, and shows what is found in the originals.
import type { Problem } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { Compilation } from '../../compiler/index.js';
import type { Destination } from '../destination.js';
import { withSortedAgents } from '../place/manifest-text.js';
import { overlay } from '../prove/overlay.js';
import { numbered } from '../read/names.js';
import type { Adoptee } from './entries.js';

export interface Trial {
  /** By real path, with the manifest last. */
  readonly writes: ReadonlyMap<string, string>;
  readonly compilation: Compilation;
  readonly findings: ReadonlyMap<Adoptee, readonly Problem[]>;
  /** The errors that are about no original. */
  readonly otherErrors: readonly Problem[];
}

/** A new manifest's `sources` is a folder that the repository does not have. */
export function manifestOf(destination: Destination): Field | undefined {
  const { reader, input } = destination;
  const taken = reader.namesIn(input.host.folder).map((name) => name.toLowerCase());
  const sources = numbered('prompt-sources', (name) => !taken.includes(name));
  return destination.readManifest(`sources: ${sources}\nlock: paths\noutDir: null\n`);
}

/** A source is a copy, so every offset holds in its original. */
function inOriginals(
  problem: Problem,
  own: Adoptee,
  bySource: ReadonlyMap<string, Adoptee>,
  manifest: string,
): Problem {
  const moved = (at: Span): Span => ({ ...at, source: bySource.get(at.source.path)?.source ?? at.source });
  const isInManifest = ({ at }: { readonly at: Span }): boolean => at.source.path === manifest;
  const reworded = (text: string): string =>
    text.replace(/[\w./-]+\.md\b/g, (path) => bySource.get(path)?.source.path ?? path);
  const { at, message, help, related, fix } = problem;
  return {
    ...problem,
    at: typeof at === 'object' && !isInManifest({ at }) ? moved(at) : own.source.path,
    message: reworded(message),
    help: help && reworded(help),
    related: related?.filter((other) => !isInManifest(other)).map((other) => ({ ...other, at: moved(other.at) })),
    fix: fix?.some(isInManifest) ? undefined : fix?.map((edit) => ({ ...edit, at: moved(edit.at) })),
    sharedBy: undefined,
  };
}

export function tryAdoption(adoptees: readonly Adoptee[], manifest: Field, destination: Destination): Trial {
  const { host, manifestName } = destination.input;
  const entries = new Map(adoptees.map(({ name, entry }) => [name, entry]));
  const writes = new Map([
    ...adoptees.map(({ sourcePath, saved }) => [destination.writablePath(sourcePath), saved] as const),
    [destination.writablePath(manifestName), withSortedAgents(manifest.at.source.text, entries)],
  ]);
  // The copy of an unmerged file is unmerged too.
  const { reader } = destination;
  const unmerged = new Set(reader.files.unmergedIn(host.root));
  for (const { file, sourcePath } of adoptees)
    if (unmerged.has(reader.realPath(file).normalize('NFC')))
      unmerged.add(destination.writablePath(sourcePath).normalize('NFC'));
  const compilation = destination.compile(overlay({ ...host, unmergedIn: () => unmerged }, writes));

  const bySource = new Map(adoptees.map((adoptee) => [adoptee.sourcePath, adoptee]));
  const byName = new Map(adoptees.map((adoptee) => [adoptee.name, adoptee]));
  const specs = compilation.project?.manifest.agents ?? [];
  const agentAt = ({ source, start }: Span): string | undefined =>
    source.path === manifestName ? specs.findLast(({ at }) => at.start <= start)?.name : undefined;
  const findings = new Map(adoptees.map((adoptee): [Adoptee, Problem[]] => [adoptee, []]));
  const otherErrors: Problem[] = [];
  const diagnostics = compilation.problems.diagnostics();
  for (const [index, problem] of compilation.problems.problems().entries()) {
    const { file = '', agents = [] } = diagnostics[index] ?? {};
    const names = [...agents, (typeof problem.at === 'object' && agentAt(problem.at)) || ''];
    const own = bySource.get(file) ?? names.map((name) => byName.get(name)).find(Boolean);
    if (own) findings.get(own)?.push(inOriginals(problem, own, bySource, manifestName));
    else if (problem.severity === 'error') otherErrors.push(problem);
  }
  return { writes, compilation, findings, otherErrors };
}
