import { lettersOf, rename, withinEdits } from '../base/suggest.js';
import type { Manifest, Rule } from '../compiler/model.js';
import { runtimeKeysOf } from '../targets/shared/options.js';
import { settingsInVerbatim, targetsOf } from './shared/target-settings.js';

/** `mode` is one slip from `model`, but it is a real key elsewhere. */
function keysMeant(typed: string, known: readonly string[], { targets }: Manifest): string[] {
  const respelled = known.filter((key) => lettersOf(key) === lettersOf(typed));
  if (respelled.length) return respelled;
  const near = known.filter((key) => withinEdits(lettersOf(typed), lettersOf(key), 1));
  return near.length && [...targets.values()].some((target) => runtimeKeysOf(target).includes(typed)) ? [] : near;
}

export const settingMisspelt: Rule<'setting-misspelt'> = {
  code: 'setting-misspelt',
  severity: 'error',
  canBeAllowed: true,
  summary: "A key in `extra`, `verbatim` or adopted frontmatter is one slip from one of the runtime's keys.",
  reason:
    'Most runtimes pass over a key that they do not know, so the setting has no effect. Case, `-` and `_` count as ' +
    'no slip. A key of another runtime does not count, and neither does one that stands beside the right key. In adopted frontmatter it is a warning.',
  bad: [{ text: 'Review.\n', agent: 'description: Reviews\ntargets:\n  claude-code:\n    extra: { modle: opus }' }],
  good: [{ text: 'Review.\n', agent: 'description: Reviews\ntargets:\n  claude-code:\n    model: opus' }],
  checkAgent({ agent }, { manifest }, report) {
    for (const { name, target, options } of targetsOf(agent, manifest)) {
      const free = [...options.entriesOf('extra'), ...options.itemsOf('verbatim').flatMap(settingsInVerbatim)];
      if (!free.length) continue;
      const known = runtimeKeysOf(target);
      const given = new Set([...options.entries, ...free].map(({ key }) => key));
      const slips = free
        .filter(({ key }) => !known.includes(key))
        .map((field) => ({ field, meant: keysMeant(field.key, known, manifest).filter((key) => !given.has(key)) }));
      for (const { field, meant } of slips) {
        const [first] = meant;
        if (!first) continue;
        const isCertain = meant.length === 1 && slips.filter((other) => other.meant.includes(first)).length === 1;
        report({
          severity: field.keyAt.source === manifest.source ? 'error' : 'warning',
          at: field.keyAt,
          message: `${name} has no setting \`${field.key}\``,
          help: `did you mean ${meant.map((key) => `\`${key}\``).join(' or ')}?`,
          fix: isCertain ? rename({ value: field.key, at: field.keyAt }, first) : undefined,
        });
      }
    }
  },
};
