import { basename, dirname, posix, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isInside, relativePath } from '../../base/files/paths.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { filledText } from '../../targets/shared/token.js';
import { hasOwnFormat } from '../read/definition.js';
import { agentName, kebabName, numbered } from '../read/names.js';
import type { Original, Skipped } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import { trimmed } from '../read/split.js';
import type { ExistingProject } from './existing-project.js';
import { runtimeTokens } from './tokenize.js';

export interface PlacedAgent {
  readonly original: Original;
  readonly name: string;
  /** Its target's main file, from `root`. */
  readonly path: string | undefined;
}

export interface Placement {
  readonly agents: readonly PlacedAgent[];
  readonly skipped: readonly Skipped[];
  /** Where each original's counterpart is built, by the original's real path. */
  readonly builtAt: ReadonlyMap<string, string>;
}

/** What the agent's system_prompt.md has to be. */
export function expectedText(original: Original): string {
  return trimmed(filledText(runtimeTokens(original.body.text, original)));
}

/** The folder in which a runtime finds the original, if that is in the project and above the manifest's. */
export function rootAbove({ file, runtime }: Original, { files }: Reader): string | undefined {
  if (!runtime?.isInPlace || !files.writablePath(file)) return undefined;
  const root = resolve(file.slice(0, -runtime.usualPath.length));
  return root !== files.host.folder && isInside(root, files.host.folder) ? root : undefined;
}

/** A definition's options are not compared, since they may be spread over a chain of files. */
function hasSameSettings({ runtime, definition, description }: Original, { agent }: BuiltAgent): boolean {
  if (!runtime || definition) return true;
  const added = ['path', 'name', ...Object.keys(runtime.reading.addedOptions ?? {})];
  const given = agent.targets.find(({ name }) => name === runtime.target)?.options.entries ?? [];
  const options = given.filter(({ key }) => !added.includes(key)).map(({ key, data }) => [key, data]);
  const { extra: { name: _name, ...extra } = {}, ...known } = Object.fromEntries(options);
  const { extra: ownExtra = {}, ...own } = runtime.options;
  return agent.description?.value === description && isDeepStrictEqual([known, extra], [own, ownExtra]);
}

class AgentPlacer implements Placement {
  readonly agents: PlacedAgent[] = [];
  readonly skipped: Skipped[] = [];
  readonly builtAt = new Map<string, string>();
  readonly #existing: ExistingProject;
  readonly #reader: Reader;
  readonly #owners: ReadonlyMap<string, BuiltAgent>;
  /** In lower case, since macOS and Windows ignore case. */
  readonly #names: Set<string>;
  readonly #paths: Set<string>;

  constructor(originals: readonly Original[], existing: ExistingProject, reader: Reader) {
    this.#existing = existing;
    this.#reader = reader;
    this.#owners = new Map(existing.agents.flatMap((agent) => agent.outputs.map(({ realPath }) => [realPath, agent])));
    this.#names = new Set(existing.agentNames.map((name) => name.toLowerCase()));
    this.#paths = new Set([...this.#owners.keys()].map((path) => path.toLowerCase()));
    // A file that is in its place has the first right to that place and to its name.
    const rank = (original: Original): number => Number(!this.#staysInPlace(original));
    for (const original of originals.toSorted((a, b) => rank(a) - rank(b)))
      if (!this.#isOutput(original) && !this.#isLinkedOut(original) && !this.#isImported(original)) this.#add(original);
  }

  #staysInPlace({ file, runtime }: Original): boolean {
    return Boolean(runtime?.isInPlace && isInside(this.#existing.root, file) && this.#reader.files.writablePath(file));
  }

  #wantedName(original: Original): string {
    const { file, name, runtime } = original;
    const isNested =
      runtime?.reading.kind === 'instructions' && this.#staysInPlace(original) && dirname(file) !== this.#existing.root;
    return agentName(isNested ? `${basename(dirname(file))}-${name}` : name);
  }

  /** Its place is behind a link that leads out of the project, where no build may write. */
  #isLinkedOut({ file, path, runtime }: Original): boolean {
    const isAtUsualPath = runtime && file === resolve(this.#existing.root, runtime.usualPath);
    if (!isAtUsualPath || this.#reader.files.writablePath(file)) return false;
    this.skipped.push({ path, reason: 'a link leads out of the project, so it could not be rebuilt' });
    return true;
  }

  #isOutput(original: Original): boolean {
    const { file, path } = original;
    const realPath = this.#reader.realPath(file);
    const owner = this.#owners.get(realPath);
    if (!owner) return false;
    this.builtAt.set(realPath, file);
    this.skipped.push({ path, reason: `the agent ${owner.name} builds it` });
    const output = owner.outputs.find((other) => other.realPath === realPath);
    if (!output || output.managed || output.content === this.#reader.source(file)?.text) return true;
    if (trimmed(output.prompt.text) !== expectedText(original) || !hasSameSettings(original, owner))
      this.#reportDifference(original, owner);
    return true;
  }

  #reportDifference({ path }: Original, { name }: BuiltAgent): void {
    this.#reader.report({
      code: 'import-incomplete',
      at: path,
      message: `${path} differs from the agent \`${name}\`, and is not imported again`,
      help: 'make the change in the fragments or the manifest, or remove the agent and import again',
    });
  }

  #isImported(original: Original): boolean {
    const wanted = this.#wantedName(original);
    const target = original.runtime?.target;
    const isNamedAfter = (name: string): boolean =>
      [wanted, `${wanted}-${target}`].some((stem) => name === stem || name.replace(/-\d+$/, '') === stem);
    const twin = this.#existing.agents.find(
      ({ name, agent, prompt }) =>
        isNamedAfter(name) &&
        (!target || agent.targets.some((use) => use.name === target)) &&
        agent.description?.value === original.description &&
        trimmed(prompt.text) === expectedText(original),
    );
    if (!twin) return false;
    if (!hasSameSettings(original, twin)) this.#reportDifference(original, twin);
    const agentFile = twin.outputs.find(({ path }) => hasOwnFormat(path));
    if (agentFile) this.builtAt.set(this.#reader.realPath(original.file), agentFile.realPath);
    this.skipped.push({ path: original.path, reason: `imported already, as ${twin.name}` });
    return true;
  }

  #pathKey(path: string): string {
    return this.#reader.realPath(resolve(this.#existing.root, path)).toLowerCase();
  }

  #pathFor(original: Original, name: string): string | undefined {
    const { file, runtime } = original;
    if (!runtime) return undefined;
    if (this.#staysInPlace(original)) return relativePath(this.#existing.root, file);
    const root = rootAbove(original, this.#reader);
    if (root) {
      this.#reader.report({
        code: 'import-incomplete',
        at: original.path,
        message: `${original.path} is outside the manifest's \`root\`, so a build writes a copy and leaves this file`,
        help: `set \`root: ${this.#reader.pathOf(root)}\` to have it rebuilt in its place`,
      });
    }
    const isFree = (path: string): boolean => !this.#paths.has(this.#pathKey(path));
    if (isFree(runtime.usualPath)) return runtime.usualPath;
    const named = (stem: string): string =>
      runtime.reading.kind === 'instructions' ? posix.join(stem, runtime.usualPath) : runtime.reading.defaultPath(stem);
    return named(numbered(kebabName(name), (stem) => isFree(named(stem))));
  }

  #add(original: Original): void {
    const wanted = this.#wantedName(original);
    const target = original.runtime?.target;
    const isFree = (name: string): boolean => !this.#names.has(name.toLowerCase());
    const namesake = isFree(wanted) ? undefined : this.agents.find(({ name }) => name === wanted);
    const isOtherRuntime = target && namesake && namesake.original.runtime?.target !== target;
    const name = numbered(isOtherRuntime ? `${wanted}-${target}` : wanted, isFree);
    const path = this.#pathFor(original, name);
    this.#names.add(name.toLowerCase());
    this.agents.push({ original, name, path });
    if (path === undefined) return;
    this.#paths.add(this.#pathKey(path));
    this.builtAt.set(this.#reader.realPath(original.file), resolve(this.#existing.root, path));
  }
}

/** Gives each original a free name and a place for its target's file, unless the project has it already. */
export function placeAgents(originals: readonly Original[], existing: ExistingProject, reader: Reader): Placement {
  return new AgentPlacer(originals, existing, reader);
}
