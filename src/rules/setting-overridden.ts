import { isDeepStrictEqual } from 'node:util';
import type { Span } from '../base/source-file.js';
import type { Field } from '../base/yaml/field.js';
import type { AgentSpec, Rule } from '../compiler/model.js';
import { settingsInVerbatim, targetsOf, type UsedTarget } from './shared/target-settings.js';

/** Where the manifest gives a setting of `verbatim` another value. */
function placeOfOtherValue(typed: Field, { target, options }: UsedTarget, agent: AgentSpec): Span | undefined {
  const extra = options.get('extra')?.get(typed.key);
  if (extra) return isDeepStrictEqual(extra.data, typed.data) ? undefined : extra.at;
  const given = options.get(typed.key);
  const option = target.options[typed.key];
  if (option && typed.key === 'description') {
    const description = given?.located ?? agent.description;
    return description?.value.trim() === typed.text.trim() ? undefined : description?.at;
  }
  if (!given || !option?.read || isDeepStrictEqual(given.data, typed.data)) return undefined;
  return isDeepStrictEqual(option.read(given), option.read(typed)) ? undefined : given.at;
}

const withRevision = (revision: string): string =>
  `description: Reviews\ntargets:\n  claude-code:\n    extra: { rev: ${revision} }\n    verbatim: 'rev: 1.10'`;

export const settingOverridden: Rule<'setting-overridden'> = {
  code: 'setting-overridden',
  severity: 'error',
  canBeAllowed: true,
  summary: 'A setting has no effect, since `verbatim` gives the same key another value.',
  reason:
    '`pull` keeps a setting in its place and adds its lines to `verbatim` if they were typed in a special way. ' +
    'A later edit of the setting alone would change nothing.',
  bad: [{ text: 'Review.\n', agent: withRevision('2') }],
  good: [{ text: 'Review.\n', agent: withRevision('1.1') }],
  checkAgent({ agent }, { manifest }, report) {
    for (const use of targetsOf(agent, manifest)) {
      for (const typed of use.options.itemsOf('verbatim').flatMap(settingsInVerbatim)) {
        const at = placeOfOtherValue(typed, use, agent);
        if (!at) continue;
        report({
          at,
          message: `this \`${typed.key}\` has no effect, since \`verbatim\` sets it too`,
          related: [{ at: typed.at, message: 'this is written' }],
          help: 'remove the one that you do not mean',
        });
      }
    }
  },
};
