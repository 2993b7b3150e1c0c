import { posix } from 'node:path';
import * as v from 'valibot';
import type { Span } from '../base/source-file.js';
import { suggest } from '../base/suggest.js';
import { anything, choice, either, keyed, named, numberBetween, optional, wholeNumber } from '../base/yaml/shapes.js';
import type { Options, RuntimeFacts, TargetContext } from '../compiler/model.js';
import {
  descriptionSetting,
  rangesOf,
  reportUnsafeText,
  requireDescription,
  requireName,
  requireSuffix,
} from './shared/checks.js';
import { toolsLeftOut } from './shared/facts.js';
import {
  choiceOption,
  dataOption,
  described,
  descriptionOption,
  extraOptions,
  listOption,
  pathOptions,
  settingsOf,
  textOption,
} from './shared/options.js';
import type { RuntimeTarget } from './shared/reading.js';
import { type Settings, withFrontmatter, yamlSegments } from './shared/settings-text.js';

const GEMINI_NAME = /^[a-z0-9_-]+$/;
const GEMINI_VARIABLES = ['query', 'cliVersion', 'activeModel', 'today'];
const UNKNOWN_VARIABLE = new RegExp(`\\$\\{(?!(?:${GEMINI_VARIABLES.join('|')})\\})\\w+\\}`, 'g');

export const GEMINI_TOOLS: readonly string[] = `glob grep_search search_file_content list_directory read_file
  read_many_files run_shell_command write_file replace google_web_search web_fetch write_todos activate_skill ask_user
  get_internal_docs enter_plan_mode exit_plan_mode update_topic complete_task invoke_agent read_mcp_resource
  list_mcp_resources tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency
  tracker_visualize`.split(/\s+/);
const OTHER_TOOL = /^(?:\*|mcp_\*|mcp_[a-z\d.:-]+_(?:\*|[\w.:-]*[a-z\d][\w.:-]*\*?)|discovered_tool_.+)$/i;

// Gemini CLI converts no value, so a number where it wants text rejects the agent.
const quoted = v.string((issue) => `Gemini CLI needs text here, and this is \`${issue.received}\`\nput it in quotes`);
const texts = either('a list', { list: v.array(quoted) });

const server = keyed({
  command: optional(quoted, 'The program that starts a local server.'),
  args: optional(texts, "The program's arguments."),
  env: optional(named(quoted), 'Environment variables for the program.'),
  cwd: optional(quoted, "The program's working folder."),
  url: optional(quoted, "A remote server's address."),
  http_url: optional(quoted, 'The address of a server that streams over HTTP.'),
  headers: optional(named(quoted), 'Headers to send with each request.'),
  tcp: optional(quoted, 'The address of a WebSocket server.'),
  timeout: optional(wholeNumber(0), 'How many milliseconds a request may take.'),
  trust: optional(v.boolean('expected true or false'), 'Run its tools without asking.'),
  description: optional(quoted, 'What the server is for.'),
  include_tools: optional(texts, 'The only tools to take from it.'),
  exclude_tools: optional(texts, 'Its tools to leave out.'),
  auth: optional(anything, 'How to sign in to it.'),
  type: optional(choice(['sse', 'http']), 'How to reach `url`.'),
});

const options: Options = {
  ...pathOptions,
  name: described("Lower-case letters, digits, `-` and `_`. Default: the agent's name.", textOption),
  description: descriptionOption,
  kind: described('Where it runs.', choiceOption(['local', 'remote'])),
  agent_card_url: described('Where a remote agent describes itself.', textOption),
  auth: described('How to sign in to a remote agent.', dataOption(named(anything))),
  display_name: described('The name that is shown.', textOption),
  tools: described(
    'The tools that it may use, such as read_file, grep_search or mcp_SERVER_*. Default: all.',
    listOption(),
  ),
  model: described("The model. Default: the session's.", textOption),
  temperature: described('From 0 to 2.', dataOption(numberBetween(0, 2))),
  max_turns: described('The most turns that it may take. Default: 30.', dataOption(wholeNumber(1))),
  timeout_mins: described('The most minutes that it may take. Default: 10.', dataOption(wholeNumber(1))),
  mcp_servers: described('MCP servers for this agent alone, by name.', dataOption(named(server))),
  ...extraOptions,
};

/** These are warnings, since a later Gemini CLI may know more keys and tools. */
function checkKnownNames({ report }: TargetContext, settings: Settings): void {
  const warn = (at: Settings[string]['at'], what: string, help: string): void =>
    report({
      code: 'target-invalid',
      severity: 'warning',
      at,
      message: `Gemini CLI rejects an agent with ${what}`,
      help,
    });
  for (const [key, { at }] of Object.entries(settings))
    if (!Object.hasOwn(options, key)) warn(at, `the unknown key \`${key}\``, 'remove it');
  const { tools } = settings;
  if (!tools || !Array.isArray(tools.value)) return;
  for (const tool of tools.value.map(String)) {
    if (GEMINI_TOOLS.includes(tool) || OTHER_TOOL.test(tool)) continue;
    const help = tool.startsWith('mcp')
      ? 'write mcp_SERVER_TOOL or mcp_SERVER_*, with single underscores'
      : suggest(tool, GEMINI_TOOLS, "use Gemini's own names, such as read_file and run_shell_command");
    warn(tools.at, `the unknown tool \`${tool}\``, help);
  }
}

const REMOTE_KEYS = ['agent_card_url', 'auth'];
const COMMON_KEYS = ['kind', 'name', 'description', 'display_name'];

function checkKind({ options: given, report, isTyped }: TargetContext, settings: Settings, isRemote: boolean): void {
  const refuse = (at: Span, what: string, help: string): void =>
    report({ code: 'target-invalid', at, message: `Gemini CLI rejects ${what}`, help });
  const kind = isRemote ? 'a remote agent' : 'a local agent';
  for (const [key, { at }] of Object.entries(settings))
    if (Object.hasOwn(options, key) && !COMMON_KEYS.includes(key) && REMOTE_KEYS.includes(key) !== isRemote)
      refuse(at, `${kind} with \`${key}\``, 'remove it, or change `kind`');
  if (isRemote && !settings.agent_card_url) refuse(given.keyAt, `${kind} with no \`agent_card_url\``, 'add it');
  const tools = given.get('tools');
  if (isTyped && tools?.text) refuse(tools.at, '`tools` unless it is a list', `write [${tools.text}]`);
}

function checkPlace({ path, options: given, report }: TargetContext): void {
  if (!/(?:^|\/)\.gemini\/agents\/.+\//.test(path) && !posix.basename(path).startsWith('_')) return;
  report({
    code: 'target-invalid',
    severity: 'warning',
    at: given.get('path')?.at ?? given.keyAt,
    message: `Gemini CLI does not load ${path}`,
    help: 'it skips subfolders, and names that start with `_`',
  });
}

const SEARCH_TOOL = ['grep_search', 'search_file_content'];
// Every sub-agent is given `complete_task`, and `replace` is too common a word.
const UNCHECKED_TOOLS = [...SEARCH_TOOL, 'complete_task', 'replace'];
const TOOL_GROUPS = [SEARCH_TOOL, ...GEMINI_TOOLS.flatMap((tool) => (UNCHECKED_TOOLS.includes(tool) ? [] : [[tool]]))];

const facts: RuntimeFacts = {
  callsByName: true,
  needsNoText: (given) => given.get('kind')?.text === 'remote',
  missingTools: (given) => toolsLeftOut(TOOL_GROUPS, given.get('tools')),
};

export const geminiAgent: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.gemini/agents/${agent}.md`,
  facts,
  runtimeVariables: GEMINI_VARIABLES,
  variable({ name }) {
    const own = name === 'DATE' ? 'today' : name;
    return GEMINI_VARIABLES.includes(own) ? `\${${own}}` : undefined;
  },
  reading: { kind: 'named', nameRule: GEMINI_NAME, ownKeys: ['max_turns', 'timeout_mins', 'mcp_servers'] },
  write(context) {
    requireSuffix(context, 'Gemini CLI', '.md');
    const name = requireName(context, GEMINI_NAME, 'use lower-case letters, digits, `-` and `_`');
    const isRemote = context.options.get('kind')?.text === 'remote';
    const description = isRemote ? descriptionSetting(context) : { description: requireDescription(context) };
    const settings = { name, ...description, ...settingsOf(context.options, options) };
    checkKind(context, settings, isRemote);
    checkKnownNames(context, settings);
    checkPlace(context);
    reportUnsafeText(context, rangesOf(context.prompt.text, UNKNOWN_VARIABLE), {
      severity: 'error',
      effect: (text) => `Gemini CLI has no value for \`${text}\`, so every call of this agent would fail`,
      help: 'leave out the braces, or reword it: there is no escape, even in code',
    });
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
