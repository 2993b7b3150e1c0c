import * as v from 'valibot';
import { anything, choice, either, named, wholeNumber } from '../../base/yaml/shapes.js';
import type { Options } from '../../compiler/index.js';
import { requireDescription, requireName } from '../shared/checks.js';
import {
  booleanOption,
  dataOption,
  extraOptions,
  listOrTextOption,
  pathOptions,
  settingsOf,
  textOption,
} from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { withFrontmatter, yamlSegments } from '../shared/settings-text.js';

const CLAUDE_CODE_NAME = /^[a-z0-9.-]+$/;

/** Claude Code fills these in a plugin's agents and skills. */
export const CLAUDE_PLUGIN_VARIABLES: readonly string[] = [
  'CLAUDE_PLUGIN_ROOT',
  'CLAUDE_PLUGIN_DATA',
  'CLAUDE_PROJECT_DIR',
];

const options: Options = {
  ...pathOptions,
  name: textOption,
  description: { schema: textOption.schema },
  tools: listOrTextOption,
  disallowedTools: listOrTextOption,
  model: textOption,
  permissionMode: textOption,
  maxTurns: dataOption(wholeNumber(1)),
  skills: listOrTextOption,
  mcpServers: dataOption(either('a list or a map', { list: v.array(anything), map: named(anything) })),
  hooks: dataOption(named(anything)),
  memory: dataOption(choice(['user', 'project', 'local'])),
  background: booleanOption,
  effort: dataOption(textOption.schema),
  isolation: textOption,
  color: textOption,
  initialPrompt: textOption,
  ...extraOptions,
};

export const claudeCode: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.claude/agents/${agent}.md`,
  runtimeVariables: CLAUDE_PLUGIN_VARIABLES,
  reading: {
    kind: 'named',
    nameRule: CLAUDE_CODE_NAME,
    resembles: (settings) =>
      Boolean(settings.get('name') && settings.get('description') && !settings.get('tools')?.isMap),
    // It keeps whole copies of the repository there.
    skippedFolders: ['.claude/worktrees'],
  },
  write(context) {
    // Claude Code skips an invalid file without a word, so this is the only place to find out.
    const name = requireName(context, CLAUDE_CODE_NAME, 'use lower-case letters, digits and hyphens');
    if (name.value.includes('.')) {
      const message = `Claude Code documents no dots in a name such as \`${name.value}\`, though published agents use them`;
      context.report({
        code: 'target-invalid',
        severity: 'warning',
        at: name.at,
        message,
        help: 'use a hyphen to be safe',
      });
    }
    const settings = { name, description: requireDescription(context), ...settingsOf(context.options, options) };
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
