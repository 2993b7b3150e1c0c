import { matching, oneOrMany, yesOrNo } from '../base/yaml/shapes.js';
import type { Options, TargetContext } from '../compiler/index.js';
import { descriptionOf } from './shared/checks.js';
import { extraOptions, pathOptions, settingsOf, textOption } from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { byDefault, settingSegment, withFrontmatter, yamlSegments } from './shared/settings-text.js';
import { verbatimSettings } from './shared/verbatim.js';

const options: Options = {
  ...pathOptions,
  description: { schema: textOption.schema },
  globs: { schema: oneOrMany(matching(/^[^\r\n]*$/, 'a glob on one line')) },
  alwaysApply: { schema: yesOrNo },
  ...extraOptions,
};

/** These two lines are always written, so no unchecked setting can take their place. */
function reportRepeatedKeys({ options: given, report }: TargetContext): void {
  for (const key of ['description', 'globs']) {
    const inExtra = given.entriesOf('extra').find((setting) => setting.key === key);
    const at = inExtra?.keyAt ?? verbatimSettings(given)[key]?.at;
    const help = `move it out of \`${inExtra ? 'extra' : 'verbatim'}\``;
    if (at) report({ code: 'target-invalid', at, message: `\`${key}\` would be in the frontmatter twice`, help });
  }
}

export const cursor: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.cursor/rules/${agent}.mdc`,
  reading: {
    place: /\.cursor\/rules\/.+\.mdc?/,
    fileName: /\.mdc$/i,
    ownKeys: ['globs', 'alwaysApply'],
    oldFiles: ['.cursorrules'],
  },
  write(context) {
    reportRepeatedKeys(context);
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
