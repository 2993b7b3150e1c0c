import { anything, named } from '../base/yaml/shapes.js';
import type { Options } from '../compiler/model.js';
import { described, extraOptions, pathOptions, settingsOf } from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { withFrontmatter, yamlSegments } from './shared/settings-text.js';

const options: Options = {
  ...pathOptions,
  frontmatter: described('Any settings, written as YAML frontmatter without checks.', { schema: named(anything) }),
  ...extraOptions,
};

/** It has no `reading`, since no place or name marks a file as one of these. */
export const markdown: RuntimeTarget = {
  options,
  defaultPath: (agent) => `${agent}.md`,
  write(context) {
    const given = context.options.entriesOf('frontmatter').map(({ key, data, at }) => [key, { value: data, at }]);
    const frontmatter = yamlSegments({ ...Object.fromEntries(given), ...settingsOf(context.options, options) });
    return [frontmatter.length ? withFrontmatter(frontmatter, context) : context.prompt.segments];
  },
};
