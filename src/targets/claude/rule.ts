import type { Options } from '../../compiler/model.js';
import { descriptionSetting, requireSuffix } from '../shared/checks.js';
import { reportDroppedComments } from '../shared/context-hazards.js';
import { globsOption } from '../shared/globs.js';
import { descriptionOption, extraOptions, pathOptions, settingsOf } from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { withOptionalFrontmatter, yamlSegments } from '../shared/settings-text.js';
import { pathsSetting } from './paths.js';

const options: Options = { ...pathOptions, description: descriptionOption, paths: globsOption, ...extraOptions };

export const claudeRule: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.claude/rules/${agent}.md`,
  reading: {},
  write(context) {
    requireSuffix(context, 'Claude Code', '.md');
    reportDroppedComments(context);
    const settings = {
      ...descriptionSetting(context),
      ...pathsSetting(context),
      ...settingsOf(context.options, options),
    };
    return [withOptionalFrontmatter(yamlSegments(settings), context)];
  },
};
