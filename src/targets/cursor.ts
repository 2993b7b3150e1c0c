import { matching, oneOrMany, yesOrNo } from '../base/yaml/shapes.js';
import type { Options, Target } from '../compiler/index.js';
import { descriptionOf } from './shared/checks.js';
import { extraOptions, pathOptions, settingsOf, textOption } from './shared/options.js';
import { settingsText, withFrontmatter } from './shared/settings-text.js';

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
    const description = descriptionOf(context)?.value.replace(/\s+/g, ' ');
    // Cursor does not read this line as YAML: quotes and brackets would become part of the globs.
    const globs = context.options
      .itemsOf('globs')
      .map(({ text }) => text)
      .join(',');
    const frontmatter = [
      description ? settingsText({ description }) : 'description:\n',
      `globs:${globs && ` ${globs}`}\n`,
      settingsText({
        alwaysApply: context.options.get('alwaysApply')?.boolean ?? false,
        ...settingsOf(context.options, options),
      }),
    ];
    return [withFrontmatter(frontmatter.join(''), context.prompt.text)];
  },
};
