// Which tools an agent may use, as each runtime says it.
import type { Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { namesIn } from '../shared/facts.js';
import type { Data } from '../shared/reading.js';
import { settingIn } from './setting.js';

/** What a tool lets an agent do, whatever a runtime calls it. */
type Ability =
  'read' | 'glob' | 'grep' | 'edit' | 'write' | 'shell' | 'fetch' | 'web' | 'agent' | 'todo' | 'ask' | 'skill';

export interface ToolLimit {
  /** Whether `abilities` are all that the agent has, or all that it lacks. */
  readonly kind: 'only' | 'without';
  readonly abilities: readonly Ability[];
  /** A part that means nothing to another runtime, such as an MCP tool or a pattern of commands. */
  readonly untranslatable?: string | undefined;
  readonly at: Span;
}

export interface AgentDialect {
  /** The options by which the manifest decides for this target. */
  readonly keys: readonly string[];
  /** Nothing if the agent has every tool. */
  read(settings: Field): ToolLimit | undefined;
  /** The options that give this limit, or else why none do. */
  write(limit: ToolLimit): Data | string;
  readonly choice: string;
}

/** A runtime's tools, each with what it does. */
type Tools = Readonly<Record<string, readonly Ability[]>>;

/** To allow one of a pair allows no more harm than to allow both, so one tool may stand for either. */
const PAIRS: readonly string[] = ['glob,grep', 'edit,write'];
const READING: readonly Ability[] = ['read', 'glob', 'grep'];

function namesFor({ kind, abilities }: ToolLimit, tools: Tools): string[] | string {
  const chosen = Object.entries(tools).filter(([, own]) => own.some((ability) => abilities.includes(ability)));
  const wider = chosen.find(
    ([, own]) =>
      own.some((ability) => !abilities.includes(ability)) && !(kind === 'only' && PAIRS.includes(own.join())),
  );
  return wider ? `its \`${wider[0]}\` would ${kind === 'only' ? 'allow' : 'deny'} more` : chosen.map(([name]) => name);
}

function limitOf(kind: ToolLimit['kind'], names: readonly string[], tools: Tools, at: Span): ToolLimit {
  const abilities = names.flatMap((name) => (Object.hasOwn(tools, name) && tools[name]) || []);
  return { kind, abilities, untranslatable: names.find((name) => !Object.hasOwn(tools, name)), at };
}

interface Lists {
  /** The keys that list the allowed tools. The first that is given counts, and the first is written. */
  readonly allow: readonly [string, ...string[]];
  readonly deny?: string;
  readonly tools: Tools;
  /** Names that are read, and never written. */
  readonly aliases?: Tools;
  readonly ignoresCase?: boolean;
  /** Whether an empty list is known to leave no tool. */
  readonly takesNone?: boolean;
  /** How to give the agent every tool. */
  readonly all: string;
}

/** For a runtime that lists the tools that are allowed, and perhaps those that are not. */
function listing({ allow, deny, tools, aliases, ignoresCase, takesNone, all }: Lists): AgentDialect {
  const namesOf = (list: Field | undefined): string[] =>
    namesIn(list).map(({ value }) => (ignoresCase ? value.toLowerCase() : value));
  return {
    keys: [...allow, ...(deny ? [deny] : [])],
    read(settings) {
      const allowed = allow.map((key) => settingIn(settings, key)).find(Boolean);
      const denied = deny ? settingIn(settings, deny) : undefined;
      const known = { ...tools, ...aliases };
      const without =
        denied && namesOf(denied).length ? limitOf('without', namesOf(denied), known, denied.at) : undefined;
      if (!allowed || namesOf(allowed).includes('*')) return without;
      const only = limitOf('only', namesOf(allowed), known, allowed.at);
      return {
        ...only,
        abilities: only.abilities.filter((ability) => !without?.abilities.includes(ability)),
        untranslatable: only.untranslatable ?? without?.untranslatable,
      };
    },
    write(limit) {
      const names = namesFor(limit, tools);
      if (typeof names === 'string') return names;
      if (limit.kind === 'only')
        return names.length || takesNone ? { [allow[0]]: names } : 'it would be left with no tool';
      if (!names.length) return {};
      return deny ? { [deny]: names } : 'it can only list the tools that are allowed';
    },
    choice: `list its tools under the target's \`${allow[0]}\`, or write \`${all}\` to allow them all`,
  };
}

const LIKE_CLAUDE: Tools = {
  Read: ['read'],
  Glob: ['glob'],
  Grep: ['grep'],
  Edit: ['edit'],
  Write: ['write'],
  Bash: ['shell'],
  WebSearch: ['web'],
  Agent: ['agent'],
  AskUserQuestion: ['ask'],
  Skill: ['skill'],
};
const CLAUDE_TOOLS: Tools = { ...LIKE_CLAUDE, WebFetch: ['fetch'], TodoWrite: ['todo'] };
/** Former names, and tools that only go with another. */
const CLAUDE_ALIASES: Tools = {
  Task: ['agent'],
  MultiEdit: ['edit'],
  ...Object.fromEntries(['LS', 'NotebookRead', 'NotebookEdit', 'BashOutput', 'KillShell'].map((name) => [name, []])),
};

const claudeLists = listing({
  allow: ['tools'],
  deny: 'disallowedTools',
  tools: CLAUDE_TOOLS,
  aliases: CLAUDE_ALIASES,
  all: 'disallowedTools: []',
});

const claudeCode: AgentDialect = {
  ...claudeLists,
  read(settings) {
    const limit = claudeLists.read(settings);
    const mode = settingIn(settings, 'permissionMode');
    if (mode?.text !== 'plan' || (limit && isReadOnly(limit))) return limit;
    return { kind: 'without', abilities: [], untranslatable: 'permissionMode: plan', at: mode.at };
  },
};

function isReadOnly({ kind, abilities }: ToolLimit): boolean {
  return (['edit', 'write', 'shell'] as const).every((ability) => abilities.includes(ability) === (kind === 'without'));
}

/** Codex does everything through its shell, so all that it can limit is what the commands change. */
const codexAgent: AgentDialect = {
  keys: ['sandbox_mode'],
  read(settings) {
    const mode = settingIn(settings, 'sandbox_mode');
    return mode?.text === 'read-only' ? { kind: 'only', abilities: READING, at: mode.at } : undefined;
  },
  write: (limit) => (isReadOnly(limit) ? { sandbox_mode: 'read-only' } : 'it has no list of tools'),
  choice: "set the target's `sandbox_mode` to `read-only` or `workspace-write`",
};

const OPENCODE_TOOLS: Tools = {
  read: ['read'],
  glob: ['glob'],
  grep: ['grep'],
  edit: ['edit', 'write'],
  bash: ['shell'],
  webfetch: ['fetch'],
  websearch: ['web'],
  task: ['agent'],
  todowrite: ['todo'],
  question: ['ask'],
  skill: ['skill'],
};

/** OpenCode's tools that change a file all ask for the permission `edit`, and `tools` sets that one for each of them. */
export const OPENCODE_EDITING: readonly string[] = ['edit', 'write', 'patch', 'multiedit', 'apply_patch'];

export interface Permission {
  readonly key: string;
  /** `some` if patterns deny only some uses. To ask first is to allow. */
  readonly denies: 'all' | 'some' | 'none';
  readonly at: Span;
}

function denialOf(rule: Field): Permission['denies'] {
  const denies = ({ text, data }: Field): boolean => text === 'deny' || data === false;
  if (!rule.isMap) return denies(rule) ? 'all' : 'none';
  const lastForAll = rule.entries.findLastIndex(({ key }) => key === '*');
  const inForce = rule.entries.slice(Math.max(0, lastForAll));
  if (lastForAll !== -1 && inForce.every(denies)) return 'all';
  return inForce.some(denies) ? 'some' : 'none';
}

/** OpenCode's rules in order. The last that matches a tool wins. */
export function permissionsIn(settings: Field): Permission[] {
  const tools = settingIn(settings, 'tools')?.entries ?? [];
  const permission = settingIn(settings, 'permission');
  const rule = (key: string, field: Field): Permission => ({ key, denies: denialOf(field), at: field.keyAt });
  return [
    ...tools.map((tool) => rule(OPENCODE_EDITING.includes(tool.key) ? 'edit' : tool.key, tool)),
    ...(permission?.text ? [rule('*', permission)] : (permission?.entries ?? []).map((each) => rule(each.key, each))),
  ];
}

const opencode: AgentDialect = {
  keys: ['permission', 'tools'],
  read(settings) {
    const all = permissionsIn(settings);
    const rules = all.slice(
      Math.max(
        0,
        all.findLastIndex(({ key }) => key === '*'),
      ),
    );
    const inForce = [...new Map(rules.map((rule) => [rule.key, rule])).values()];
    const first = inForce.find(({ denies }) => denies !== 'none');
    if (!first) return undefined;
    const kind = first.key === '*' ? 'only' : 'without';
    const named = inForce.filter(({ key, denies }) => key !== '*' && denies === (kind === 'only' ? 'none' : 'all'));
    const limit = limitOf(
      kind,
      named.map(({ key }) => key),
      { ...OPENCODE_TOOLS, list: [] },
      first.at,
    );
    const partial = inForce.find(({ denies }) => denies === 'some');
    return partial ? { ...limit, untranslatable: `${partial.key}: { … }`, at: partial.at } : limit;
  },
  write(limit) {
    const names = namesFor(limit, OPENCODE_TOOLS);
    if (typeof names === 'string') return names;
    const rules = Object.fromEntries(names.map((name) => [name, limit.kind === 'only' ? 'allow' : 'deny']));
    return { permission: limit.kind === 'only' ? { '*': 'deny', ...rules } : rules };
  },
  choice: "give the target a `permission`; `{}` leaves OpenCode's own",
};

export const AGENT_DIALECTS: Readonly<Record<string, AgentDialect>> = {
  'claude-code': claudeCode,
  'codex-agent': codexAgent,
  opencode,
  'kimi-code': listing({
    allow: ['tools'],
    deny: 'disallowedTools',
    tools: { ...LIKE_CLAUDE, FetchURL: ['fetch'], TodoList: ['todo'] },
    aliases: { ReadMediaFile: [] },
    all: 'disallowedTools: []',
  }),
  'kimi-cli': listing({
    allow: ['allowed_tools', 'tools'],
    deny: 'exclude_tools',
    tools: {
      'kimi_cli.tools.file:ReadFile': ['read'],
      'kimi_cli.tools.file:ReadMediaFile': ['read'],
      'kimi_cli.tools.file:Glob': ['glob'],
      'kimi_cli.tools.file:Grep': ['grep'],
      'kimi_cli.tools.file:StrReplaceFile': ['edit'],
      'kimi_cli.tools.file:WriteFile': ['write'],
      'kimi_cli.tools.shell:Shell': ['shell'],
      'kimi_cli.tools.web:FetchURL': ['fetch'],
      'kimi_cli.tools.web:SearchWeb': ['web'],
      'kimi_cli.tools.agent:Agent': ['agent'],
      'kimi_cli.tools.todo:SetTodoList': ['todo'],
      'kimi_cli.tools.ask_user:AskUserQuestion': ['ask'],
    },
    all: 'exclude_tools: []',
  }),
  'gemini-agent': listing({
    allow: ['tools'],
    tools: {
      read_file: ['read'],
      glob: ['glob'],
      grep_search: ['grep'],
      replace: ['edit'],
      write_file: ['write'],
      run_shell_command: ['shell'],
      web_fetch: ['fetch'],
      google_web_search: ['web'],
      invoke_agent: ['agent'],
      write_todos: ['todo'],
      ask_user: ['ask'],
      activate_skill: ['skill'],
    },
    aliases: { read_many_files: ['read'], list_directory: ['glob'], search_file_content: ['grep'], complete_task: [] },
    all: 'tools: ["*"]',
  }),
  'copilot-agent': listing({
    allow: ['tools'],
    tools: {
      read: ['read'],
      search: ['glob', 'grep'],
      edit: ['edit', 'write'],
      execute: ['shell'],
      web: ['fetch', 'web'],
      agent: ['agent'],
      todo: ['todo'],
    },
    // Copilot takes Claude Code's names too.
    aliases: {
      ...Object.fromEntries(
        Object.entries({ ...CLAUDE_TOOLS, ...CLAUDE_ALIASES })
          .map(([name, abilities]) => [name.toLowerCase(), abilities] as const)
          .filter(([name]) => name !== 'edit'),
      ),
      shell: ['shell'],
    },
    ignoresCase: true,
    takesNone: true,
    all: 'tools: ["*"]',
  }),
};
