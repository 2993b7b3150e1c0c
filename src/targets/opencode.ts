import { isDeepStrictEqual } from 'node:util';
import { anything, choice, either, matching, named, numberBetween, wholeNumber, yesOrNo } from '../base/yaml/shapes.js';
import type { Options, RuntimeFacts, TargetContext } from '../compiler/model.js';
import { OPENCODE_EDITING, permissionsIn } from './meaning/tool-limits.js';
import { descriptionSetting, requireSuffix } from './shared/checks.js';
import {
  booleanOption,
  choiceOption,
  dataOption,
  described,
  descriptionOption,
  extraOptions,
  pathOptions,
  settingsOf,
  textOption,
} from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { inChildOrder } from './shared/rule-order.js';
import { withFrontmatter, yamlSegments } from './shared/settings-text.js';

const action = choice(['allow', 'ask', 'deny']);
const rule = either('allow, ask, deny or a map of patterns', { scalar: action, map: named(action) });
const PERMISSIONS_WITHOUT_PATTERNS = ['todowrite', 'question', 'webfetch', 'websearch', 'doom_loop'];
const COLOR = /^(?:#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$/;

// One wrong value here makes OpenCode reject the user's whole configuration.
const options: Options = {
  ...pathOptions,
  description: descriptionOption,
  mode: described(
    'Whether the user talks to it, other agents call it, or both.',
    choiceOption(['primary', 'subagent', 'all']),
  ),
  model: described('The model, as provider/model.', textOption),
  variant: described("One of the model's variants, such as high.", textOption),
  temperature: described('From 0 to 2.', dataOption(numberBetween(0, 2))),
  top_p: described('From 0 to 1.', dataOption(numberBetween(0, 1))),
  steps: described('The most steps that it may take before it must answer.', dataOption(wholeNumber(1))),
  permission: described('allow, ask or deny, by tool and pattern. The last rule that matches wins.', {
    ...dataOption(either('allow, ask, deny or a map of tools', { scalar: action, map: named(rule) })),
    reorder: inChildOrder,
  }),
  hidden: described('Hides a sub-agent from the `@` menu.', booleanOption),
  disable: described('Switches the agent off.', booleanOption),
  color: described(
    '"#rrggbb", or primary, secondary, accent, success, warning, error or info.',
    dataOption(matching(COLOR, '"#rrggbb" or one of primary, secondary, accent, success, warning, error, info')),
  ),
  options: described("Passed on to the model's provider.", dataOption(named(anything))),
  tools: described('true or false, by tool. The last rule that matches wins.', {
    schema: either('a map of tools to true or false', { map: named(yesOrNo) }),
    read: (tools) => Object.fromEntries(tools.entries.map((tool) => [tool.key, tool.boolean])),
    reorder: inChildOrder,
  }),
  ...extraOptions,
};

function checkPermissions({ options: given, report }: TargetContext): void {
  for (const { key, isMap, at } of given.entriesOf('permission')) {
    if (!isMap || !PERMISSIONS_WITHOUT_PATTERNS.includes(key)) continue;
    const message = `OpenCode takes no patterns for the permission \`${key}\``;
    report({ code: 'target-invalid', at, message, help: 'write allow, ask or deny' });
  }
}

function checkEditing({ options: given, report }: TargetContext): void {
  const edit = given.get('permission')?.get('edit');
  for (const { key, keyAt, data } of given.entriesOf('permission')) {
    if (key === 'edit' || !OPENCODE_EDITING.includes(key) || data === 'allow') continue;
    if (edit && (edit.data === 'deny' || isDeepStrictEqual(edit.data, data))) continue;
    const message = `OpenCode has no permission \`${key}\`, so this rule would have no effect`;
    const help = 'write the rule under `edit`, which covers every tool that changes a file';
    report({ code: 'target-invalid', at: keyAt, message, help });
  }
  const tools = given.entriesOf('tools').filter(({ key, isNull }) => OPENCODE_EDITING.includes(key) && !isNull);
  const denied = tools.find((tool) => !tool.boolean);
  const winner = edit ?? tools.at(-1);
  if (!denied || !winner || !(winner.boolean || winner.data === 'allow')) return;
  report({
    code: 'target-invalid',
    at: denied.keyAt,
    message: `\`${denied.key}: false\` would have no effect, since OpenCode has one permission for all tools that change a file`,
    related: [{ at: winner.keyAt, message: 'this allows them all' }],
    help: 'deny them all with `permission: { edit: deny }`, or allow them all',
  });
}

const TOOLS = ['bash', 'edit', 'write', 'read', 'grep', 'glob', 'webfetch', 'websearch', 'todowrite', 'task', 'skill'];

const facts: RuntimeFacts = {
  orderedRules: ['permission', 'tools'],
  missingTools: (given) =>
    TOOLS.flatMap((value) => {
      const key = OPENCODE_EDITING.includes(value) ? 'edit' : value;
      const last = permissionsIn(given).findLast((rule) => rule.key === key || rule.key === '*');
      return last?.denies === 'all' ? { value, at: last.at } : [];
    }),
};

export const opencode: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.opencode/agents/${agent}.md`,
  facts,
  reading: {
    place: /\.opencode\/agents?\/.+\.md/,
    ownKeys: ['mode', 'permission', 'steps', 'top_p'],
    resembles: (settings) =>
      Boolean(settings.get('tools')?.isMap || (settings.get('description') && settings.get('temperature'))),
  },
  write(context) {
    requireSuffix(context, 'OpenCode', '.md');
    checkPermissions(context);
    checkEditing(context);
    const settings = { ...descriptionSetting(context), ...settingsOf(context.options, options) };
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
