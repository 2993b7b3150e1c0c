import { ignoreProblems } from '../../../base/diagnostic.js';
import { NOWHERE } from '../../../base/source-file.js';
import { Field } from '../../../base/yaml/field.js';
import type { Advice } from '../../model/advice.js';
import type { Manifest, Placeholder } from '../../model/manifest.js';
import type { Targets } from '../../model/target.js';
import { BUILT_IN_PLACEHOLDERS } from './built-ins.js';
import { plainEntry, readAgent } from './read-agent.js';
import { manifestOf } from './read-manifest.js';

interface Standalone {
  /** The fragment's folder, from the host's, and its name in that folder. */
  readonly folder: string;
  readonly file: string;
  /** The names that count as placeholders, beside the built-in ones. */
  readonly names: readonly string[];
  readonly advice: Advice;
  readonly targets: Targets;
}

/** Stands in for a manifest where there is only a fragment. It has one agent, and no outputs. */
export function standaloneManifest({ folder, file, names, advice, targets }: Standalone): Manifest {
  const declared = names.filter((name) => !BUILT_IN_PLACEHOLDERS.has(name));
  const empty = new Field({ kind: 'map', pairs: [], start: 0, end: 0 }, NOWHERE.source);
  const placeholders = new Map([
    ...BUILT_IN_PLACEHOLDERS,
    ...declared.map((name): [string, Placeholder] => [name, { name, aliases: [] }]),
  ]);
  const values = { placeholders, declaredPlaceholders: new Set(declared) };
  const defaults = {
    ...values,
    vars: new Map(),
    setAt: new Map(),
    flags: new Map(),
    texts: [],
  };
  return {
    ...manifestOf(empty, targets, ignoreProblems),
    advice,
    hasPromptFiles: false,
    layers: [{ value: folder, at: NOWHERE }],
    ...values,
    rules: new Map([
      ['fragment-unused', 'off'],
      ['prompt-empty', 'off'],
    ]),
    agents: [
      { ...readAgent(empty, defaults, ignoreProblems), entries: [plainEntry({ value: file, at: NOWHERE }, false)] },
    ],
  };
}
