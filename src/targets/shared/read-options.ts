import { isDeepStrictEqual } from 'node:util';
import type { Report } from '../../base/diagnostic.js';
import { textOf } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { validate } from '../../base/yaml/validate.js';
import { cutByComment, valuesIn } from '../../base/yaml/values.js';
import type { Option, Options } from '../../compiler/model.js';
import type { Data } from './reading.js';
import { yamlText } from './settings-text.js';
import { typedLines } from './verbatim.js';

/** These steer promptc, so a runtime's setting of the same name is something else. */
const OWN_OPTIONS = ['path', 'extra', 'verbatim', 'dynamic', 'banner', 'rebaseLinks', 'files'];

function isUnquoted({ node, at, text }: Field): boolean {
  return node.kind === 'scalar' && textOf(at) === text;
}

/** As `1.10` becomes `1.1`, and `yes` gets quotes. */
function isRespelled(field: Field): boolean {
  return isUnquoted(field) && !field.isNull && yamlText(field.data).trim() !== field.text;
}

function isInBrackets({ node, at }: Field): boolean {
  return node.kind !== 'scalar' && /^[[{]/.test(textOf(at));
}

/** Whether a build would lose something of what was typed. Of a known option, the type says what matters. */
function wouldChange(setting: Field, option: Option | undefined): boolean {
  const values = valuesIn(setting);
  if (!option) return isInBrackets(setting) || values.some((value) => cutByComment(value) || isRespelled(value));
  const read = setting.isNull ? '' : option.read?.(setting);
  if (typeof read === 'string') return Boolean(option.read && cutByComment(setting));
  const isFreeForm = typeof read === 'object' && isDeepStrictEqual(read, setting.data);
  return (
    isFreeForm && values.some((value) => cutByComment(value) || (typeof value.data === 'number' && isRespelled(value)))
  );
}

/**
 * A runtime's settings as its target's options. What the target does not know or accept goes under `extra`, and what
 * would not come back as typed under `verbatim`.
 */
export function optionsFrom(settings: readonly Field[], target: string, known: Options, report: Report): Data {
  const options: Data = {};
  const extra: Data = {};
  let verbatim = '';
  for (const setting of settings) {
    const { key, isNull } = setting;
    const option = Object.hasOwn(known, key) && !OWN_OPTIONS.includes(key) ? known[key] : undefined;
    const [problem] = option && !isNull ? validate(setting.node, option.schema).problems : [];
    const accepted = problem ? undefined : option;
    const lines = wouldChange(setting, accepted) ? typedLines(setting) : undefined;
    if (lines) verbatim += lines;
    else if (accepted && !isNull) options[key] = accepted.read ? accepted.read(setting) : setting.data;
    else if (!isNull) extra[key] = setting.data;
    if (problem) {
      report({
        code: 'import-incomplete',
        at: setting.at,
        message: `${target} may not accept this \`${key}\`: ${problem.message}`,
        help: `it is kept as it is, under the target's \`${lines ? 'verbatim' : 'extra'}\``,
      });
    }
  }
  return { ...options, ...(Object.keys(extra).length ? { extra } : {}), ...(verbatim ? { verbatim } : {}) };
}
