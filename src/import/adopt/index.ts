// Adoption: find the agent files, copy each as a source, and prove that a build gives each back.
import { type Diagnostic, type Problem, passes, toDiagnostic } from '../../base/diagnostic.js';
import { compareNaturally } from '../../base/order.js';
import { lineAt } from '../../base/source-file.js';
import { listOf } from '../../base/wording.js';
import type { Field } from '../../base/yaml/field.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { contentHash } from '../../snapshot/lock/lock.js';
import { Destination } from '../destination.js';
import { existingProject, ruleLevelsIn } from '../place/existing-project.js';
import type { ImportInput, Plan } from '../plan.js';
import { firstDifference } from '../prove/same-text.js';
import type { Skipped } from '../read/original.js';
import { findAgentFiles } from './agent-files.js';
import { type Adoptee, placeAdoptees } from './entries.js';
import { manifestOf, type Trial, tryAdoption } from './trial.js';

/** Paths are from the manifest's folder. */
interface AdoptSummary {
  readonly adopted: readonly {
    readonly name: string;
    /** The original, which a build writes from now on. */
    readonly path: string;
    readonly source: string;
    readonly target: string;
  }[];
  /** The agent files that were left as they are. */
  readonly skipped: readonly Skipped[];
}

function reasonFor(problem: Problem): string {
  const { message, help, line, excerpt } = toDiagnostic(problem);
  return `${excerpt ? `on line ${line}, ` : ''}${message}${help ? ` (${help})` : ''}`;
}

/** With the project's `append`, the file is meant to grow, so only the original's own text has to come back. */
function mismatch({ source, saved }: Adoptee, built: BuiltAgent | undefined): Problem | undefined {
  const content = built?.outputs.at(-1)?.content ?? '';
  const original = saved.replaceAll('\r\n', '\n');
  const isExtended = built?.fragments.some(({ listed }) => listed !== built.linked.list[0]);
  if (isExtended ? content.startsWith(original.trimEnd()) : content === original) return undefined;
  const offset = Math.min(firstDifference(original, content) ?? 0, source.text.length);
  const cause = original[offset] === '\r' ? 'a carriage return stands alone, and ' : '';
  return { code: 'import-mismatch', at: lineAt(source, offset), message: `${cause}a build would change the text` };
}

class Adopter extends Destination {
  readonly #skipped: Skipped[] = [];

  #planOf(adopted: readonly Adoptee[], writes: Trial['writes']): Plan<AdoptSummary> {
    const diagnostics: Diagnostic[] = this.problems.diagnostics();
    const ok = passes(diagnostics, this.input.strict);
    return {
      ok,
      diagnostics,
      writes: ok ? writes : new Map(),
      copiedFrom: new Map(adopted.map(({ source, sourcePath }) => [this.writablePath(sourcePath), [source.path]])),
      adopted: (ok ? adopted : []).map(({ name, source, sourcePath, target }) => ({
        name,
        path: source.path,
        source: sourcePath,
        target,
      })),
      skipped: this.#skipped.sort((a, b) => compareNaturally(a.path, b.path)),
    };
  }

  /** A file with an error is left, and the others are tried again without it. */
  #adopt(adoptees: readonly Adoptee[], manifest: Field): Plan<AdoptSummary> {
    if (!adoptees.length) return this.#planOf([], new Map());
    const { writes, compilation, findings, otherErrors } = tryAdoption(adoptees, manifest, this);
    otherErrors.forEach(this.problems.report);
    if (this.hasFailed) return this.#planOf([], new Map());
    const built = new Map(compilation.agents.map((agent) => [agent.name, agent]));
    const sound = adoptees.filter((adoptee) => {
      const error =
        findings.get(adoptee)?.find(({ severity }) => severity === 'error') ??
        mismatch(adoptee, built.get(adoptee.name));
      if (error) this.#skipped.push({ path: adoptee.source.path, reason: reasonFor(error) });
      return !error;
    });
    if (sound.length < adoptees.length) return this.#adopt(sound, manifest);

    [...findings.values()].flat().forEach(this.problems.report);
    const lock = this.lockWrites(
      adoptees.map(({ source, saved }) => ({ path: source.path, hash: contentHash(saved) })),
    );
    const files = [...writes];
    return this.#planOf(adoptees, new Map([...files.slice(0, -1), ...lock, ...files.slice(-1)]));
  }

  plan(): Plan<AdoptSummary> {
    const { host, paths } = this.input;
    const { reader } = this;
    this.reportMissingPaths();
    const manifest = manifestOf(this);
    if (!manifest || this.hasFailed) return this.#planOf([], new Map());

    this.problems.rules = ruleLevelsIn(manifest);
    const existing = existingProject(host.folder, manifest, this.compile(host));
    const { files, skipped, broken } = findAgentFiles(this, {
      ownFolders: new Set(existing.layers.map((folder) => reader.realPath(folder))),
      owners: new Map(existing.agents.flatMap(({ name, outputs }) => outputs.map(({ realPath }) => [realPath, name]))),
      takesAnyNamed: true,
    });
    this.#skipped.push(...skipped);
    for (const [path, [first]] of broken)
      if (first && !skipped.some((other) => other.path === path))
        this.#skipped.push({ path, reason: reasonFor(first) });
    if (!files.length && !this.#skipped.length) {
      const message = `there is no agent file in ${listOf(paths.map((path) => reader.pathOf(path)))}`;
      const help = 'give the path of each file to adopt, or start a project with `promptc init`';
      reader.report({ code: 'import-invalid', message, help });
    }
    return this.#adopt(placeAdoptees(files, existing, reader), manifest);
  }
}

/** Works out every file that an adoption writes. It writes nothing. */
export function planAdoption(input: ImportInput): Plan<AdoptSummary> {
  return new Adopter(input).plan();
}
