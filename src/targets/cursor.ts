import { matching, oneOrMany, yesOrNo } from '../base/yaml/shapes.js';
import type { Options, Target } from '../compiler/index.js';
import { descriptionOf } from './shared/checks.js';
import { extraOptions, pathOptions, settingsOf, textOption } from './shared/options.js';
import { byDefault, settingSegment, withFrontmatter, yamlSegments } from './shared/settings-text.js';

const options: Options = {
  ...pathOptions,
  description: { schema: textOption.schema },
  globs: { schema: oneOrMany(matching(/^[^\r\n]*$/, 'a glob on one line')) },
  alwaysApply: { schema: yesOrNo },
  ...extraOptions,
};

export const cursor: Target = {
  options,
  defaultPath: (agent) => `.cursor/rules/${agent}.mdc`,
  write(context) {
    for (const { key, keyAt: at } of context.options.entriesOf('extra')) {
      if (key !== 'description' && key !== 'globs') continue;
      const message = `\`${key}\` would be in the frontmatter twice`;
      context.report({ code: 'target-invalid', at, message, help: 'move it out of `extra`' });
    }
    const given = context.options;
    const unset = byDefault(false, given.keyAt);
    const description = descriptionOf(context);
    // Cursor does not read this line as YAML: quotes and brackets would become part of the globs.
    const globs = given
      .itemsOf('globs')
      .map(({ text }) => text)
      .join(',');
    const alwaysApply = given.get('alwaysApply');
    const frontmatter = [
      ...(description
        ? yamlSegments({ description: { ...description, value: description.value.replace(/\s+/g, ' ') } })
        : [settingSegment('description:\n', ['description'], unset)]),
      settingSegment(`globs:${globs && ` ${globs}`}\n`, ['globs'], given.get('globs')?.located ?? unset),
      ...yamlSegments({
        alwaysApply: alwaysApply ? { value: alwaysApply.boolean, at: alwaysApply.at } : unset,
        ...settingsOf(given, options),
      }),
    ];
    return [withFrontmatter(frontmatter, context)];
  },
};
