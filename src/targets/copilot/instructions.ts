import { choice, oneOrMany } from '../../base/yaml/shapes.js';
import type { Options, TargetContext } from '../../compiler/model.js';
import { descriptionSetting, requireSuffix } from '../shared/checks.js';
import { commaSeparated, globsOption, typedGlobs } from '../shared/globs.js';
import {
  dataOption,
  described,
  descriptionOption,
  extraOptions,
  pathOptions,
  settingsOf,
  textOption,
} from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { byDefault, type Settings, withOptionalFrontmatter, yamlSegments } from '../shared/settings-text.js';

const options: Options = {
  ...pathOptions,
  name: described('The name that VS Code shows.', textOption),
  description: descriptionOption,
  applyTo: described(
    "The files that it applies to. Default: the agent's `globs`, else all. `[]` writes none.",
    globsOption,
  ),
  excludeAgent: described(
    "The agent on GitHub that does not get it. `coding-agent` is the cloud agent's former name.",
    dataOption(oneOrMany(choice(['code-review', 'cloud-agent', 'coding-agent']))),
  ),
  ...extraOptions,
};

/** Without `applyTo`, VS Code does not apply the file by itself. */
function applyToSetting(context: TargetContext): Settings {
  const globs = typedGlobs(context, 'applyTo');
  if (!globs) return { applyTo: byDefault('**', context.options.keyAt) };
  const value = commaSeparated(globs, context);
  return value ? { applyTo: { value, at: globs.at } } : {};
}

export const copilotInstructions: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.github/instructions/${agent}.instructions.md`,
  reading: {
    fileName: /\.instructions\.md$/,
    ownKeys: ['applyTo'],
    // The file's own `applyTo` replaces this. One that has none must not gain the default.
    addedOptions: { applyTo: () => [] },
  },
  write(context) {
    requireSuffix(context, 'Copilot', '.instructions.md');
    const settings = {
      ...descriptionSetting(context),
      ...applyToSetting(context),
      ...settingsOf(context.options, options),
    };
    return [withOptionalFrontmatter(yamlSegments(settings), context)];
  },
};
