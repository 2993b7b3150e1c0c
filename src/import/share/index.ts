// `adopt` with no path: finds the files that already say the same, and writes the mirrors that keep them so.
import { groupBy } from '../../base/collections.js';
import { ignoreProblems, passes } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import type { Field } from '../../base/yaml/field.js';
import { runtimeByPath } from '../../targets/detect.js';
import { findAgentFiles } from '../adopt/agent-files.js';
import { Destination } from '../destination.js';
import { type ExistingProject, existingProject } from '../place/existing-project.js';
import type { ImportInput, Plan } from '../plan.js';
import { overlay } from '../prove/overlay.js';
import { Reader } from '../read/reader.js';
import { entriesFor, type MirrorEntry, withMirrors } from './entries.js';
import { compileMirrors, faultsOf, type Pair } from './prove.js';
import { driftBetween, type Recurring, recurringIn } from './repeats.js';
import { bodyOf, type Candidate, candidateAt, placeKeyOf, twinsAmong } from './twins.js';

/** Paths are from `root`. */
interface ShareSummary {
  /** How many agent files were compared. */
  readonly compared: number;
  /** The entries that are added to the manifest. */
  readonly mirrors: readonly MirrorEntry[];
  readonly mirrored: readonly { readonly source: string; readonly path: string }[];
  readonly drifted: readonly { readonly paths: readonly [string, string]; readonly reason: string }[];
  readonly recurring: readonly Recurring[];
}

const NOTHING_SHARED: ShareSummary = { compared: 0, mirrors: [], mirrored: [], drifted: [], recurring: [] };

/** A folder such as `skills` at the top is a collection, of which the runtimes' folders hold copies. */
const COLLECTION = /^[^.*/]+\/\*/;

/** Of other places that have as many copies, the first that fits holds the sources. */
const PREFERRED = [/^\*\*\/AGENTS\.md$/, /\.cursor\/rules\//, /\.claude\//, /\.agents\//, /(?:^|\/)\./, /./];

class Sharer extends Destination {
  #root = '.';
  /** Why a copy that has its source's text is not mirrored. */
  readonly #faults = new Map<Candidate, Map<Candidate, string>>();

  /** An output is no candidate. An agent in TOML can be a copy. */
  #candidates({ root, layers, agents }: ExistingProject): Candidate[] {
    const { reader } = this;
    const owners = new Map(
      agents.flatMap(({ name, outputs }) =>
        outputs.flatMap(({ realPath, managed }) => (managed ? [] : [[realPath, name] as const])),
      ),
    );
    const ownFolders = new Set(layers.map((folder) => reader.realPath(folder)));
    const { files, otherFormats } = findAgentFiles(this, { ownFolders, owners, takesAnyNamed: false });
    const markdown = files.map(({ file, target, reading, source }) => {
      const isInstructions = reading?.kind === 'instructions';
      return candidateAt(relativePath(root, file), {
        target,
        isInstructions,
        body: bodyOf(source.text),
        canBeSource: true,
      });
    });
    const others = otherFormats.flatMap((file) => {
      const reading = runtimeByPath(file);
      const definition = reading?.format?.read(file, new Reader(reader.files, ignoreProblems, () => {}));
      if (!reading || definition?.promptFile !== file) return [];
      const body = definition.prompt.text.trim();
      return candidateAt(relativePath(root, file), {
        target: reading.target,
        isInstructions: false,
        body,
        canBeSource: false,
      });
    });
    return [...markdown, ...others].filter(({ path }) => !path.startsWith('../'));
  }

  /** One pair's links may depend on another, so what is left is tried again. */
  #proven(pairs: readonly Pair[]): readonly Pair[] {
    const faults = pairs.length ? faultsOf(pairs, this.#root, this) : new Map<Pair, string>();
    for (const [{ source, copy }, fault] of faults)
      this.#faults.set(source, (this.#faults.get(source) ?? new Map<Candidate, string>()).set(copy, fault));
    return faults.size ? this.#proven(pairs.filter((pair) => !faults.has(pair))) : pairs;
  }

  #pairs(
    candidates: readonly Candidate[],
    twins: ReadonlyMap<Candidate, readonly Candidate[]>,
    sources: Set<string>,
  ): Pair[] {
    const hasCopy = (file: Candidate): boolean => twins.get(file)?.some(({ body }) => body === file.body) ?? false;
    const places = [
      ...groupBy(
        candidates.filter(({ canBeSource }) => canBeSource),
        placeKeyOf,
      ),
    ]
      .map(([key, files]) => ({
        key,
        files,
        share: files[0]?.isInstructions ? 1 : files.filter(hasCopy).length / files.length,
        isCollection: Number(COLLECTION.test(key)),
        rank: PREFERRED.findIndex((pattern) => pattern.test(key)),
      }))
      .sort((a, b) => b.isCollection - a.isCollection || b.share - a.share || a.rank - b.rank);
    const pairs: Pair[] = [];
    const copies = new Set<Candidate>();
    for (const { key, files } of places) {
      // Between two places, copies go one way.
      const feeders = new Set(
        pairs.filter(({ copy }) => placeKeyOf(copy) === key).map(({ source }) => placeKeyOf(source)),
      );
      const isFree = (file: Candidate): boolean =>
        !copies.has(file) && !sources.has(file.path) && !feeders.has(placeKeyOf(file));
      // A copy's links may be written for its own place.
      const withoutLinks = ({ body }: Candidate): string => body.replace(/\]\([^)]*\)/g, '');
      const tried = files
        .filter((source) => !copies.has(source))
        .flatMap((source) =>
          (twins.get(source) ?? [])
            .filter((copy) => isFree(copy) && withoutLinks(copy) === withoutLinks(source))
            .map((copy) => ({ source, copy })),
        );
      for (const pair of this.#proven(tried)) {
        pairs.push(pair);
        sources.add(pair.source.path);
        copies.add(pair.copy);
      }
    }
    return pairs;
  }

  /** Each file is compared with the first of its twins that is no mirror's copy. */
  #drifted(
    twins: ReadonlyMap<Candidate, readonly Candidate[]>,
    copies: ReadonlySet<Candidate>,
  ): ShareSummary['drifted'] {
    const met = new Set(copies);
    return [...twins].flatMap(([file, others]) => {
      if (met.has(file)) return [];
      met.add(file);
      return others.flatMap((other) => {
        const fault = this.#faults.get(file)?.get(other) ?? this.#faults.get(other)?.get(file);
        const reason = met.has(other) ? undefined : (fault ?? driftBetween(file, other));
        if (reason) met.add(other);
        return reason ? { paths: [file.path, other.path] as const, reason } : [];
      });
    });
  }

  /** These may be more than the candidates, since a glob also takes what is excluded or cannot be read. */
  #matchesOf(glob: string): string[] {
    const mirrors = [{ from: glob, targets: [] }];
    const { project } = compileMirrors(mirrors, this.#root, this);
    return project?.manifest.agents.flatMap(({ mirror }) => mirror?.ref.name ?? []) ?? [];
  }

  /** The errors that the project had before are for `build` to report. */
  #writes(manifest: Field, mirrors: readonly MirrorEntry[], known: ReadonlySet<string>): Map<string, string> {
    const { host, manifestName } = this.input;
    const text = mirrors.length ? withMirrors(manifest.at.source.text, mirrors) : '';
    if (text === undefined) {
      const help = 'write it as a list, and run this again';
      this.problems.report({
        code: 'manifest-invalid',
        at: manifest.get('mirrors')?.keyAt,
        message: 'no mirror can be added here',
        help,
      });
    }
    if (!text) return new Map();
    const writes = new Map([[this.writablePath(manifestName), text]]);
    for (const problem of this.compile(overlay(host, writes)).problems.problems())
      if (problem.severity === 'error' && !known.has(problem.message)) this.problems.report(problem);
    return writes;
  }

  #planOf(summary: ShareSummary, writes: ReadonlyMap<string, string>): Plan<ShareSummary> {
    const diagnostics = this.problems.diagnostics();
    const ok = passes(diagnostics, this.input.strict);
    return { ...summary, ...(!ok && { mirrors: [], mirrored: [] }), ok, diagnostics, writes: ok ? writes : new Map() };
  }

  plan(): Plan<ShareSummary> {
    const { host } = this.input;
    const manifest = this.readManifest('lock: paths\noutDir: null\n');
    if (!manifest || this.hasFailed) return this.#planOf(NOTHING_SHARED, new Map());
    const before = this.compile(host);
    const existing = existingProject(host.folder, manifest, before);
    this.#root = relativePath(host.folder, existing.root) || '.';

    const candidates = this.#candidates(existing);
    const twins = twinsAmong(candidates);
    const pairs = this.#pairs(
      candidates,
      twins,
      new Set(existing.agents.flatMap(({ agent }) => agent.mirror?.ref.name ?? [])),
    );
    const copies = new Set(pairs.map(({ copy }) => copy));
    const mirrors = entriesFor(pairs, (glob) => this.#matchesOf(glob));
    const summary = {
      compared: candidates.length,
      mirrors,
      mirrored: pairs.map(({ source, copy }) => ({ source: source.path, path: copy.path })),
      drifted: this.#drifted(twins, copies),
      recurring: recurringIn(candidates.filter((file) => !copies.has(file))),
    };
    const known = new Set(before.problems.problems().map(({ message }) => message));
    return this.#planOf(summary, this.#writes(manifest, mirrors, known));
  }
}

/** Works out the mirrors, and the manifest that has them. It writes nothing. */
export function planSharing(input: ImportInput): Plan<ShareSummary> {
  return new Sharer(input).plan();
}
