import * as v from 'valibot';
import type { Field } from '../../base/yaml/field.js';
import {
  anything,
  choice,
  filePath,
  filledText,
  named,
  oneOrMany,
  type Schema,
  text,
  yesOrNo,
} from '../../base/yaml/shapes.js';
import type { Option, Options } from '../../compiler/model.js';
import type { Settings } from './settings-text.js';
import { verbatimSchema, verbatimSettings } from './verbatim.js';

export const textOption: Option = { schema: text, read: (field) => field.text };

export const booleanOption: Option = { schema: yesOrNo, read: (field) => field.boolean };

export const textMapOption: Option = {
  schema: named(text),
  read: (field) => Object.fromEntries(field.entries.map(({ key, text: value }) => [key, value])),
};

export function dataOption(schema: Schema): Option {
  return { schema, read: (field) => field.data };
}

export function listOption(item: Schema = filledText): Option {
  return { schema: oneOrMany(item), read: (field) => field.items.map(({ text: value }) => value) };
}

/** For runtimes that take a list or one comma-separated string: it is written as it was given. */
export const listOrTextOption: Option = {
  schema: oneOrMany(filledText),
  read: (field) => (field.node.kind === 'list' ? field.items.map(({ text: value }) => value) : field.text),
};

export function choiceOption(values: readonly string[]): Option {
  return dataOption(choice(values));
}

/** Any text is accepted, as it was before the values were listed. Editors offer them. */
export function openChoiceOption(values: readonly string[], option: Option = textOption): Option {
  // There is no input when schema.json is made.
  const schema = v.lazy((input) => (input === undefined ? v.union([v.picklist(values), text]) : text));
  return { ...option, schema };
}

export function described(description: string, option: Option): Option {
  return { ...option, description };
}

/** For code that an application imports. */
export const modulePathOptions: Options = {
  path: described('Where the file goes, from `root`. A list writes a copy to each place.', {
    schema: oneOrMany(filePath),
  }),
  banner: described('Writes one comment line that names the source.', { schema: yesOrNo }),
};

/** For a file that a runtime reads from the repository. */
export const pathOptions: Options = {
  ...modulePathOptions,
  rebaseLinks: described('With false, a link that works only beside its fragment is not rewritten for this file.', {
    schema: yesOrNo,
  }),
};

export const descriptionOption: Option = described("Takes the place of the agent's `description` in this target.", {
  schema: text,
});

/** Runtimes gain settings faster than promptc is released. */
export const extraOptions: Options = {
  extra: described('More settings for the runtime, which promptc does not know.', { schema: named(anything) }),
  verbatim: described('Lines of YAML settings, written exactly as typed.', { schema: verbatimSchema }),
};

/** The options that go into the runtime's own settings, in the order in which they were written. */
export function settingsOf(field: Field, options: Options): Settings {
  const settings = field.entries.flatMap((option) => {
    const read = options[option.key]?.read;
    return read && !option.isNull ? [[option.key, { value: read(option), at: option.at }]] : [];
  });
  const extra = field.entriesOf('extra').map(({ key, data, at }) => [key, { value: data, at }]);
  return { ...Object.fromEntries([...settings, ...extra]), ...verbatimSettings(field) };
}

/** The target writes these itself, so they have no `read`. */
const WRITTEN_KEYS = ['description', 'globs', 'paths', 'applyTo', 'alwaysApply'];

/** The options that are the runtime's, and not promptc's own. */
export function runtimeKeysOf({ options }: { readonly options: Options }): string[] {
  return Object.keys(options).filter((key) => options[key]?.read || WRITTEN_KEYS.includes(key));
}
