import type { Range } from '../base/source-file.js';
import { type Options, type RuntimeFacts, SourceMap } from '../compiler/model.js';
import { rangesOf, reportUnsafeText, requireDescription, requireName } from './shared/checks.js';
import { agentsBeside, namesIn, toolGroups, toolsLeftOut } from './shared/facts.js';
import {
  booleanOption,
  described,
  descriptionOption,
  extraOptions,
  listOrTextOption,
  pathOptions,
  settingsOf,
  textOption,
} from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { withFrontmatter, yamlSegments } from './shared/settings-text.js';

/** Kimi Code's variables, each with the built-in that it stands for. */
const KIMI_CODE_VARIABLES: ReadonlyMap<string, string | undefined> = new Map([
  ['cwd', 'CWD'],
  ['os', 'OS'],
  ['shell', 'KIMI_SHELL'],
  ['cwd_listing', 'KIMI_WORK_DIR_LS'],
  ['agents_md', 'USER_INSTRUCTIONS'],
  ['skills', 'KIMI_SKILLS'],
  ['additional_dirs_info', 'KIMI_ADDITIONAL_DIRS_INFO'],
  ['skills_section', undefined],
  ['additional_dirs_section', undefined],
  ['plugin_sections', undefined],
  ['windows_notes', undefined],
  ['role_additional', undefined],
  ['product_name', undefined],
  ['reply_style_guide', undefined],
  ['notify_user_guidance', undefined],
  ['base_prompt', undefined],
]);

const KIMI_CODE_NAME = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const BUILT_IN_AGENTS = ['agent', 'coder', 'explore', 'plan'];

const options: Options = {
  ...pathOptions,
  name: described("In kebab-case. Default: the agent's name.", textOption),
  description: descriptionOption,
  whenToUse: described('Tells the main agent when to call it.', textOption),
  override: described('Replaces the built-in agent of the same name.', booleanOption),
  tools: described('The tools that it may use, such as Read or Grep. Default: all.', listOrTextOption),
  disallowedTools: described('The tools that it may not use.', listOrTextOption),
  subagents: described('The agents that it may call.', listOrTextOption),
  ...extraOptions,
};

const TOOLS = toolGroups('Read Write Edit Bash Glob Grep WebSearch FetchURL AskUserQuestion Agent');

const facts: RuntimeFacts = {
  callsByName: true,
  missingTools: (given) => toolsLeftOut(TOOLS, given.get('tools'), given.get('disallowedTools')),
  references: (given, folder) => agentsBeside(namesIn(given.get('subagents')), folder, BUILT_IN_AGENTS, ['.md']),
};

export const kimiCode: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.kimi-code/agents/${agent}.md`,
  facts,
  variable({ name }) {
    const own = [...KIMI_CODE_VARIABLES].find(([variable, builtIn]) => name === builtIn || name === variable);
    return own && `\${${own[0]}}`;
  },
  reading: {
    kind: 'named',
    place: /\.(?:kimi-code|agents)\/agents\/.+\.md/,
    nameRule: KIMI_CODE_NAME,
    ownKeys: ['whenToUse', 'override', 'subagents'],
    variables: KIMI_CODE_VARIABLES,
  },
  write(context) {
    const { prompt, report } = context;
    const name = requireName(context, KIMI_CODE_NAME, 'use kebab-case');
    const settings = { name, description: requireDescription(context), ...settingsOf(context.options, options) };
    if (BUILT_IN_AGENTS.includes(name.value) && !context.options.get('override')?.boolean) {
      const help = "set the target's `override: true` to replace it, or its `name` to keep both";
      report({
        code: 'target-invalid',
        at: name.at,
        message: `Kimi Code has a built-in agent named \`${name.value}\``,
        help,
      });
    }
    if (!prompt.text.trim()) {
      report({
        code: 'target-invalid',
        at: context.options.keyAt,
        message: 'Kimi Code refuses an empty prompt',
        help: 'give the agent some text',
      });
    }
    // An agent's `source` was written for this runtime, so the variables in it are meant.
    const isMeant = (range: Range): boolean =>
      Boolean(context.agent.source) &&
      new SourceMap(prompt.segments).originOf(range)?.source === context.options.at.source;
    reportUnsafeText(
      context,
      rangesOf(prompt.text, new RegExp(`\\$\\{(?:${[...KIMI_CODE_VARIABLES.keys()].join('|')})\\}`, 'g')).filter(
        (range) => !isMeant(range),
      ),
      {
        severity: 'warning',
        effect: (text) => `Kimi Code replaces \`${text}\`, and has no escape for it`,
        help: 'reword it; or, if that is what you want, declare the name under `placeholders`',
      },
    );
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
