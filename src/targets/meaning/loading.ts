// When a rule loads, as each runtime says it.
import { posix } from 'node:path';
import type { Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { globsIn } from '../../loading/globs.js';
import type { Data } from '../shared/reading.js';
import { settingIn } from './setting.js';

/** On `request` the model sees the description and may ask for the text. A `manual` one is named by the user. */
export type Loading = { readonly at: Span } & (
  | { readonly when: 'always' | 'request' | 'manual' }
  | { readonly when: 'globs'; readonly globs: readonly string[] }
);

interface RuleFile {
  readonly settings: Field;
  readonly isDescribed: boolean;
  /** From the project's root, if it is known. */
  readonly path?: string | undefined;
}

export interface RuleDialect {
  /** A rule's settings say when it loads. A skill or a command is `invoked`, and a file such as AGENTS.md is `placed`. */
  readonly kind: 'rule' | 'invoked' | 'placed';
  /** The options by which the manifest decides for this target. */
  readonly keys: readonly string[];
  read(file: RuleFile): Loading;
  /** Another way to write a glob, which this runtime too reads from the project's root. */
  readonly spell?: (glob: string) => string;
  /** The options that give each way of loading that the runtime has. Globs go through the agent's `globs`. */
  readonly ways: Partial<Record<Loading['when'], Data>>;
  /** What the user can decide where the runtime has no such way. */
  readonly choice: string;
}

/** `fromTop` respells a glob so that it counts from the project's root, and names files. */
export function byGlobs(setting: Field | undefined, fromTop: (glob: string) => string = String): Loading | undefined {
  const globs = globsIn(setting).map((glob) =>
    fromTop(glob)
      .replace(/^\.?\//, '')
      .replace(/\/$/, '/**'),
  );
  return setting && globs.length ? { when: 'globs', globs, at: setting.at } : undefined;
}

/** Claude Code drops a last `/**`, and reads the rest as .gitignore would, so these match in any folder. */
const UNANCHORED_IN_CLAUDE = /^(?!!|\*\*)[^/]+(?:\/(?:\*\*)?)?$/;

function whenAskedFor({ settings, isDescribed }: RuleFile, key: string): Loading {
  return { when: isDescribed ? 'request' : 'manual', at: (settingIn(settings, key) ?? settings).keyAt };
}

const EVERY_FILE = ['**', '**/*', '*'];

const invoked = {
  kind: 'invoked',
  keys: ['description'],
  read({ settings }: RuleFile): Loading {
    const onlyByUser = settingIn(settings, 'disable-model-invocation');
    return onlyByUser?.boolean ? { when: 'manual', at: onlyByUser.keyAt } : { when: 'request', at: settings.keyAt };
  },
  choice: 'give the target a `description` that tells the model when to ask for it',
} as const;

export const RULE_DIALECTS: Readonly<Record<string, RuleDialect>> = {
  cursor: {
    kind: 'rule',
    keys: ['alwaysApply', 'globs'],
    read(file) {
      const always = settingIn(file.settings, 'alwaysApply');
      if (always?.boolean) return { when: 'always', at: always.keyAt };
      return byGlobs(settingIn(file.settings, 'globs')) ?? whenAskedFor(file, 'alwaysApply');
    },
    ways: { always: { alwaysApply: true }, globs: {}, request: {}, manual: { description: '' } },
    choice: 'give the target `globs`, or `alwaysApply`',
  },
  'claude-rule': {
    kind: 'rule',
    keys: ['paths'],
    read({ settings }) {
      const paths = settingIn(settings, 'paths');
      const isScoped = globsIn(paths).some((glob) => glob !== '**');
      const scoped = isScoped && byGlobs(paths, (glob) => (UNANCHORED_IN_CLAUDE.test(glob) ? `**/${glob}` : glob));
      return scoped || { when: 'always', at: (paths ?? settings).keyAt };
    },
    spell: (glob) => (UNANCHORED_IN_CLAUDE.test(glob) && glob.endsWith('/**') ? `${glob}/*` : glob),
    ways: { always: {}, globs: {} },
    choice: 'give the target `paths`, or `paths: []` to load it always',
  },
  'copilot-instructions': {
    kind: 'rule',
    keys: ['applyTo'],
    read(file) {
      const applyTo = settingIn(file.settings, 'applyTo');
      if (applyTo && globsIn(applyTo).some((glob) => EVERY_FILE.includes(glob)))
        return { when: 'always', at: applyTo.at };
      return byGlobs(applyTo, (glob) => (glob.includes('/') ? glob : `**/${glob}`)) ?? whenAskedFor(file, 'applyTo');
    },
    ways: { always: {}, globs: {} },
    choice: 'give the target `applyTo`; with `[]`, VS Code waits to be asked, but Copilot CLI loads it always',
  },
  'agents-md': {
    kind: 'placed',
    keys: ['path'],
    read({ settings, path = '' }) {
      const at = settings.keyAt;
      const folder = posix.dirname(path).replace(/(?:^|\/)\.[^/]*$/, '');
      return folder ? { when: 'globs', globs: [`${folder}/**`], at } : { when: 'always', at };
    },
    ways: { always: {} },
    choice: 'give the target a `path`: the file loads for all work in its folder',
  },
  skill: { ...invoked, ways: { request: {} } },
  'claude-command': { ...invoked, ways: { request: {}, manual: { 'disable-model-invocation': true } } },
};
