import { resolve } from 'node:path';
import { ignoreProblems } from '../../base/diagnostic.js';
import { globTest, isGlob } from '../../base/files/glob.js';
import type { RuleLevel } from '../../base/problem-list.js';
import type { Field } from '../../base/yaml/field.js';
import type { Compilation } from '../../compiler/index.js';
import { normalizeName } from '../../compiler/index.js';
import type { BuiltAgent, Flag, FragmentFile, Placeholder } from '../../compiler/model.js';
import { readFlags, readPlaceholders } from '../../compiler/syntax.js';
import { type Candidate, candidatesOf, type Vocabulary } from './marks.js';

/** The project that an import goes into, which may be empty. Folders are absolute. */
export interface ExistingProject {
  readonly layers: readonly string[];
  readonly root: string;
  readonly outDir: string;
  readonly agentNames: readonly string[];
  readonly agents: readonly BuiltAgent[];
  readonly fragments: readonly FragmentFile[];
  readonly flags: ReadonlyMap<string, Flag>;
  readonly vars: ReadonlySet<string>;
  readonly placeholders: ReadonlyMap<string, Placeholder>;
  readonly literal: ReadonlySet<string>;
  readonly vocabulary: Vocabulary;
  /** What looks like a placeholder in its fragments, without repeats. */
  readonly candidates: readonly Candidate[];
  /** Whether an agent's glob would take in a new file of this name. */
  isGlobbed(name: string): boolean;
}

const RULE_LEVELS: readonly RuleLevel[] = ['off', 'warning', 'error'];

/** The manifest's `rules`, which apply to import's own warnings too. The compiler reports a wrong level. */
export function ruleLevelsIn(manifest: Field): Map<string, RuleLevel> {
  const rules = manifest.entriesOf('rules');
  return new Map(rules.map(({ key, text }) => [key, RULE_LEVELS.find((level) => level === text) ?? 'warning']));
}

/** Settings come from the YAML itself, since a manifest that has no agents yet does not compile. */
export function existingProject(
  folder: string,
  manifest: Field,
  { files, project, agents }: Pick<Compilation, 'files' | 'project' | 'agents'>,
): ExistingProject {
  const keysOf = (key: string): string[] => manifest.entriesOf(key).map((field) => field.key);
  const layers = manifest.itemsOf('sources').map(({ path }) => path.value);
  const placeholders = readPlaceholders(manifest.entriesOf('placeholders'), ignoreProblems);
  const literal = new Set(manifest.itemsOf('literal').map(({ text }) => text));
  const fragments = files;
  const candidates = fragments
    .flatMap(candidatesOf)
    .filter(({ name }) => !literal.has(name))
    .map((mark) => [`${mark.name} ${mark.spelling} ${mark.isClosed} ${mark.isInCode}`, mark] as const);
  const globs = (project?.manifest.agents ?? [])
    .flatMap(({ entries }) => entries.map(({ path }) => ({ ...path, value: normalizeName(path.value) })))
    .filter(({ value }) => isGlob(value))
    .map((glob) => globTest(glob, ignoreProblems));
  return {
    layers: (layers.length ? layers : ['sources']).map((layer) => resolve(folder, layer)),
    root: resolve(folder, manifest.get('root')?.path.value ?? '.'),
    outDir: resolve(folder, manifest.get('outDir')?.path.value ?? 'dist'),
    agentNames: keysOf('agents'),
    agents,
    fragments,
    flags: readFlags(manifest.entriesOf('flags'), ignoreProblems),
    vars: new Set(keysOf('vars')),
    placeholders,
    literal,
    vocabulary: {
      known: new Set([...keysOf('vars'), ...keysOf('flags'), ...placeholders.keys()]),
      declared: new Set([...keysOf('vars'), ...keysOf('flags'), ...keysOf('placeholders')]),
      logic: manifest.get('logic')?.text === 'everywhere' ? 'everywhere' : 'prose',
    },
    candidates: [...new Map(candidates).values()],
    isGlobbed: (name) => globs.some((matches) => matches(name)),
  };
}
