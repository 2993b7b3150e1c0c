import type { Report } from '../../base/diagnostic.js';
import type { Field } from '../../base/yaml/field.js';
import { validate } from '../../base/yaml/validate.js';
import type { Options } from '../../compiler/index.js';
import { TARGETS } from '../../targets/index.js';
import type { Settings } from './original.js';

/** These steer promptc, so a runtime's setting of the same name is something else. */
const OWN_OPTIONS = ['path', 'extra', 'dynamic'];

/** A runtime's settings as its target's options. What the target does not know or accept goes under `extra`. */
export function optionsFrom(settings: readonly Field[], target: string, report: Report): Settings {
  const known: Options = TARGETS.get(target)?.options ?? {};
  const options: Settings = {};
  const extra: Settings = {};
  for (const setting of settings.filter(({ isNull }) => !isNull)) {
    const { key } = setting;
    const option = Object.hasOwn(known, key) && !OWN_OPTIONS.includes(key) ? known[key] : undefined;
    const [problem] = option ? validate(setting.node, option.schema).problems : [];
    if (option && !problem) options[key] = option.read ? option.read(setting) : setting.data;
    else extra[key] = setting.data;
    if (problem) {
      report({
        code: 'import-incomplete',
        at: setting.at,
        message: `${target} may not accept this \`${key}\`: ${problem.message}`,
        help: "it is kept as it is, under the target's `extra`",
      });
    }
  }
  return Object.keys(extra).length ? { ...options, extra } : options;
}
