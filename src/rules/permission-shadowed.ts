import type { Span } from '../base/source-file.js';
import { type Field, parseBoolean } from '../base/yaml/field.js';
import type { Rule } from '../compiler/model.js';
import { targetsOf } from './shared/target-settings.js';

interface Permission {
  readonly tool: string;
  readonly pattern: string;
  readonly action: string;
  readonly key: string;
  readonly at: Span;
}

/** Whether `wide` matches every text that `narrow` does, where `*` is any text and `?` any character. */
function matchesAll(wide: string, narrow: string): boolean {
  // For each length of narrow's start, whether the part of `wide` read so far matches it.
  let row = Array.from({ length: narrow.length + 1 }, (_value, length) => length === 0);
  for (const mark of wide.split('')) {
    const first = row.indexOf(true);
    if (first === -1) return false;
    const fits = (other: string | undefined): boolean => mark === other || (mark === '?' && other !== '*');
    row = row.map((_value, length, above) =>
      mark === '*' ? length >= first : above[length - 1] === true && fits(narrow[length - 1]),
    );
  }
  return row[narrow.length] === true;
}

/** `git *` matches a bare `git` too. */
function covers(wide: string, narrow: string): boolean {
  return matchesAll(wide, narrow) || (wide.endsWith(' *') && matchesAll(wide.slice(0, -2), narrow));
}

function strictnessOf({ action }: Permission): number {
  return action === 'deny' || action === 'false' ? 2 : Number(action === 'ask');
}

function permissionsIn(rules: Field | undefined): Permission[] {
  return (rules?.entries ?? []).flatMap((tool) =>
    (tool.isMap ? tool.entries : [tool])
      .filter(({ isNull }) => !isNull)
      .map(({ key, keyAt, text }) => ({
        tool: tool.key,
        pattern: tool.isMap ? key : '*',
        action: String(parseBoolean(text) ?? text),
        key,
        at: keyAt,
      })),
  );
}

export const permissionShadowed: Rule<'permission-shadowed'> = {
  code: 'permission-shadowed',
  severity: 'error',
  canBeAllowed: true,
  summary: 'A later permission cancels an earlier one, in a runtime where the last match wins.',
  reason:
    'The earlier rule never applies, so a command that seems denied is allowed. The other way round it is a warning. ' +
    'Inherited rules count, in the order in which they are written to the file.',
  bad: [{ text: 'Tidy up.\n', agent: 'targets:\n  opencode:\n    permission: { bash: { "rm *": deny, "*": allow } }' }],
  good: [
    { text: 'Tidy up.\n', agent: 'targets:\n  opencode:\n    permission: { bash: { "*": allow, "rm *": deny } }' },
  ],
  checkAgent({ agent }, { manifest }, report) {
    for (const { name, target, options } of targetsOf(agent, manifest)) {
      for (const option of target.facts?.orderedRules ?? []) {
        const rules = permissionsIn(options.get(option));
        for (const rule of rules) {
          const last = rules.findLast(({ tool, pattern }) => covers(tool, rule.tool) && covers(pattern, rule.pattern));
          if (!last || last.action === rule.action) continue;
          report({
            severity: strictnessOf(rule) > strictnessOf(last) ? 'error' : 'warning',
            at: rule.at,
            message: `\`${rule.key}: ${rule.action}\` never applies, since \`${last.key}: ${last.action}\` comes later and ${name} takes the last match`,
            related: [{ at: last.at, message: 'this rule wins' }],
            help: 'put the wider rule first; an agent drops a rule that it inherits by setting it to `null`',
          });
        }
      }
    }
  },
};
