// The pipeline: discover the originals, read them, place them in the project, and prove the result by compiling it.
import { type Diagnostic, hasErrors, passes } from '../base/diagnostic.js';
import { listOf } from '../base/wording.js';
import type { Field } from '../base/yaml/field.js';
import type { Compilation } from '../compiler/index.js';
import { filesInLock } from '../snapshot/plan/ownership.js';
import { Destination } from './destination.js';
import { discover } from './discover/discover.js';
import { placeTemplates } from './jinja/place.js';
import { Templates } from './jinja/templates.js';
import { agentEntries } from './place/agent-entries.js';
import { type Placement, placeAgents, rootAbove } from './place/agents.js';
import { declarePlaceholders } from './place/declare-placeholders.js';
import { draftAgents } from './place/draft-agents.js';
import { type ExistingProject, existingProject, ruleLevelsIn } from './place/existing-project.js';
import { contentOf, placeFragments } from './place/fragments.js';
import { withEntries } from './place/manifest-text.js';
import type { ImportInput, ImportPlan } from './plan.js';
import { overlay } from './prove/overlay.js';
import { relocate } from './prove/relocate.js';
import { checkDependents, replacedFiles } from './prove/replaced-files.js';
import { proveSameText } from './prove/same-text.js';
import type { Original, Skipped } from './read/original.js';

const NOTHING = {
  imported: [],
  skipped: [],
  shared: [],
  placeholders: [],
  filters: [],
  replaces: [],
  writes: new Map(),
};

class Importer extends Destination {
  /** The outcome when nothing is to be written. */
  #stop(skipped: readonly Skipped[] = [], compiled: readonly Diagnostic[] = []): ImportPlan {
    const diagnostics = [...this.problems.diagnostics(), ...compiled];
    return { ...NOTHING, skipped, diagnostics, ok: passes(diagnostics, this.input.strict) };
  }

  #convert(
    placement: Placement,
    originals: readonly Original[],
    templates: Templates,
    existing: ExistingProject,
    before: Field,
  ): ImportPlan {
    const { host, manifestName, onProgress } = this.input;
    const reader = this.reader;
    const placedOriginals = placement.agents.map(({ original }) => original);
    const placeholders = declarePlaceholders(placedOriginals, existing);
    const agents = draftAgents(placement.agents, [...placeholders.keys()], existing, onProgress);
    const placedFragments = placeFragments(agents, existing, reader);
    const fragments = placedFragments.created;
    const entries = agentEntries(agents, placedFragments, { existing, placement, reader });
    const withPlaceholders = withEntries(before.at.source.text, 'placeholders', placeholders, '');
    const fragmentWrites = fragments.map(({ path, draft }) => [this.writablePath(path), contentOf(draft)] as const);
    const manifestPath = this.writablePath(manifestName);
    if (this.hasFailed) return this.#stop(placement.skipped);

    const compile = (text: string): Compilation =>
      this.compile(overlay(host, new Map([...fragmentWrites, [manifestPath, text]])));
    const jinja = placeTemplates({
      templates,
      existing,
      manifest: before,
      manifestText: withEntries(withPlaceholders, 'agents', entries, '\n'),
      takenNames: [...existing.agentNames, ...agents.map(({ name }) => name)],
      writesFragments: fragments.length > 0,
      trimsBlocks: Boolean(this.input.trimsBlocks),
      reader,
      compile,
    });
    const skipped = [...placement.skipped, ...jinja.skipped];
    const names = new Set([...agents, ...jinja.agents].map(({ name }) => name));
    const manifestWrite = [manifestPath, jinja.manifestText] as const;
    if (!names.size) return this.#stop(skipped, jinja.errors);

    const after = compile(jinja.manifestText);
    // Warnings that the project had before the import are left out.
    const compiled = after.problems
      .diagnostics()
      .filter(({ severity, agents: reached }) => severity === 'error' || reached.some((name) => names.has(name)));
    const fail = (): ImportPlan => this.#stop(skipped, [...jinja.errors, ...relocate(compiled, fragments, agents)]);
    if (hasErrors(compiled)) return fail();

    const built = new Map(after.agents.map((agent) => [agent.name, agent]));
    proveSameText(agents, existing.agents, built, manifestName, reader.report);
    const added = after.agents.filter(({ name }) => names.has(name));
    const inTheWay = replacedFiles(added, originals, filesInLock(this.stored), reader);
    const replaced = inTheWay.filter(({ isCurrent }) => !isCurrent);
    checkDependents(replaced, originals, reader);
    const writes = new Map([...fragmentWrites, ...this.lockWrites(inTheWay), manifestWrite]);
    const diagnostics = [...this.problems.diagnostics(), ...compiled];
    if (!passes(diagnostics, this.input.strict)) return fail();
    const summaryOf = (name: string, from: string, target: string | null): ImportPlan['imported'][number] => ({
      name,
      from,
      target,
      fragments: built.get(name)?.linked.list.map(({ ref }) => ref.path) ?? [],
    });
    return {
      // The templates that build are imported all the same.
      ok: !jinja.errors.length,
      diagnostics: [...diagnostics, ...jinja.errors],
      writes,
      copiedFrom: new Map<string, readonly string[]>([
        ...fragments.map(({ path, draft }) => [this.writablePath(path), [draft.section.at.source.path]] as const),
        [manifestPath, placedOriginals.map(({ path }) => path)],
      ]),
      imported: [
        ...agents.map(({ name, original }) => summaryOf(name, original.path, original.runtime?.target ?? null)),
        ...jinja.agents.map(({ name, original }) => summaryOf(name, original.path, 'module')),
      ],
      skipped,
      shared: fragments.filter(({ isShared }) => isShared).map(({ path }) => path),
      placeholders: [...placeholders.keys()],
      filters: jinja.filters,
      replaces: replaced.map(({ path }) => path),
    };
  }

  plan(): ImportPlan {
    const { host, paths } = this.input;
    const reader = this.reader;
    this.reportMissingPaths();
    const manifest = this.readManifest();
    if (!manifest || this.hasFailed) return this.#stop();

    this.problems.rules = ruleLevelsIn(manifest);
    const compilation = this.compile(host);
    const found = existingProject(host.folder, manifest, compilation);
    const ownFolders = this.hasManifest ? [...found.layers, found.outDir].map((folder) => reader.realPath(folder)) : [];
    const folders = paths.filter((path) => reader.isFolder(path));
    const templates = new Templates([...folders, ...(this.hasManifest ? found.layers : [])], reader);
    const { originals, skipped } = discover(paths, new Set(ownFolders), { ...this.input, templates }, reader);
    if (!originals.length && !templates.wanted.length && !this.hasFailed) {
      const named = paths.map((path) => reader.pathOf(path));
      const help = 'name a prompt, a folder of section files, or the files of agents, rules or skills';
      reader.report({ code: 'import-invalid', at: named[0], message: `there is no prompt in ${listOf(named)}`, help });
    }
    if (this.hasFailed) return this.#stop(skipped);

    const root = this.hasManifest ? undefined : originals.map((original) => rootAbove(original, reader)).find(Boolean);
    const rooted = (root && this.readManifest(`root: ${reader.pathOf(root)}\n`)) || manifest;
    const existing = root ? { ...found, root } : found;
    const placed = placeAgents(originals, existing, reader);
    const placement = { ...placed, skipped: [...skipped, ...placed.skipped] };
    if (!placement.agents.length && !templates.wanted.length) return this.#stop(placement.skipped);
    return this.#convert(placement, originals, templates, existing, rooted);
  }
}

/** Works out every file that an import writes, and compiles the result to prove it. It writes nothing. */
export function planImport(input: ImportInput): ImportPlan {
  return new Importer(input).plan();
}
