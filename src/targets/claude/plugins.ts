/** The folder that marks the one around it as a plugin. */
export const PLUGIN_MARKER = '.claude-plugin';

export const PLUGIN_AGENT_TARGET = 'claude-code';

/** The target for the files in each folder of a plugin. */
export const PLUGIN_FOLDERS: ReadonlyMap<string, string> = new Map([
  ['agents', PLUGIN_AGENT_TARGET],
  ['commands', 'claude-command'],
  ['output-styles', 'markdown'],
]);
