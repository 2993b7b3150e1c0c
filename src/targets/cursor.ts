import { type Located, textOf } from '../base/source-file.js';
import { yesOrNo } from '../base/yaml/shapes.js';
import type { Options, TargetContext } from '../compiler/model.js';
import { descriptionOf, requireSuffix } from './shared/checks.js';
import { commaSeparated, globsOption, typedGlobs } from './shared/globs.js';
import { described, descriptionOption, extraOptions, pathOptions, settingsOf } from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { byDefault, settingSegment, withFrontmatter, yamlSegments } from './shared/settings-text.js';
import { verbatimSettings } from './shared/verbatim.js';

const options: Options = {
  ...pathOptions,
  description: descriptionOption,
  globs: globsOption,
  alwaysApply: described("Whether every request gets the rule. Default: as in the agent's other targets, else false.", {
    schema: yesOrNo,
  }),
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

/** Cursor does not read this line as YAML: it cuts at each comma, and takes quotes and spaces as part of a glob. */
function globsOf(context: TargetContext): Located<string> | undefined {
  const globs = typedGlobs(context, 'globs');
  return globs && { ...globs, value: commaSeparated(globs, context) };
}

/** The frontmatter of an agent's `source` is written as it was typed, so its braces are not expanded. */
function checkSourceGlobs({ options: given, isTyped, report }: TargetContext): void {
  const globs = given.get('globs');
  if (!globs || !isTyped || !/\{[^{}]*,/.test(textOf(globs.at))) return;
  report({
    code: 'target-invalid',
    severity: 'warning',
    at: globs.at,
    message: 'Cursor is reported to cut `globs` at every comma, even inside braces',
    help: 'write each glob out, as in `*.ts,*.js`',
  });
}

export const cursor: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.cursor/rules/${agent}.mdc`,
  // Its frontmatter is not YAML, and may have no comments.
  comments: ['html'],
  reading: {
    place: /\.cursor\/rules\/.+\.mdc?/,
    fileName: /\.mdc$/i,
    ownKeys: ['globs', 'alwaysApply'],
    oldFiles: ['.cursorrules'],
  },
  write(context) {
    reportRepeatedKeys(context);
    requireSuffix(context, 'Cursor', '.mdc');
    checkSourceGlobs(context);
    const given = context.options;
    const unset = byDefault(false, given.keyAt);
    const description = descriptionOf(context);
    const globs = globsOf(context) ?? byDefault('', given.keyAt);
    const alwaysApply = given.get('alwaysApply');
    const frontmatter = [
      ...(description
        ? yamlSegments({ description: { ...description, value: description.value.replace(/\s+/g, ' ') } })
        : [settingSegment('description:\n', ['description'], unset)]),
      settingSegment(`globs:${globs.value && ` ${globs.value}`}\n`, ['globs'], globs),
      ...yamlSegments({
        alwaysApply: alwaysApply ? { value: alwaysApply.boolean, at: alwaysApply.at } : unset,
        ...settingsOf(given, options),
      }),
    ];
    return [withFrontmatter(frontmatter, context)];
  },
};
