import { anything, named } from '../../base/yaml/shapes.js';
import type { Option, Options } from '../../compiler/model.js';
import { booleanOption, choiceOption, dataOption, described, listOrTextOption, textOption } from '../shared/options.js';

export const EFFORTS: readonly string[] = ['low', 'medium', 'high', 'xhigh', 'max'];

export const hooksOption: Option = described(
  'Hooks that are on while it runs: a list of matchers for each event.',
  dataOption(named(anything)),
);

/** Claude Code's settings for what is invoked by name: a command or a skill. */
export const invocationOptions: Options = {
  when_to_use: described('More about when the model should use it.', textOption),
  'argument-hint': described('Shown after its name as the user types, such as "[issue]".', listOrTextOption),
  arguments: described('Names for its arguments, which the text uses as `$name`.', listOrTextOption),
  'disable-model-invocation': described('Only the user may start it.', booleanOption),
  'user-invocable': described('`false` hides it from the `/` menu.', booleanOption),
  'disallowed-tools': described('The tools that it may not use.', listOrTextOption),
  model: described('The model that runs it.', textOption),
  effort: described('How hard the model thinks.', choiceOption(EFFORTS)),
  context: described('`fork` runs it in a sub-agent.', choiceOption(['fork'])),
  agent: described('The sub-agent for `context: fork`.', textOption),
  background: described('Whether the fork runs in the background.', booleanOption),
  hooks: hooksOption,
  shell: described('The shell that runs its `!` commands.', choiceOption(['bash', 'powershell'])),
};
