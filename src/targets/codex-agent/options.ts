import { anything, named } from '../../base/yaml/shapes.js';
import type { Options } from '../../compiler/model.js';
import {
  choiceOption,
  dataOption,
  described,
  descriptionOption,
  listOption,
  pathOptions,
  textOption,
} from '../shared/options.js';

export const PROMPT_KEY = 'developer_instructions';

export const options: Options = {
  ...pathOptions,
  name: described("The name that Codex spawns it by. Default: the agent's name.", textOption),
  description: descriptionOption,
  nickname_candidates: described('Names to show for its running copies.', listOption()),
  model: described("The model. Default: the session's.", textOption),
  model_reasoning_effort: described('How hard the model thinks, such as low, medium or high.', textOption),
  sandbox_mode: described(
    'What its commands may change.',
    choiceOption(['read-only', 'workspace-write', 'danger-full-access']),
  ),
  mcp_servers: described('MCP servers by name, as in config.toml.', dataOption(named(named(anything)))),
  extra: described("More keys of Codex's config.toml. Any other key makes Codex reject the file.", {
    schema: named(anything),
  }),
};
