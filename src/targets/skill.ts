import { dirname, posix } from 'node:path';
import type { Range } from '../base/source-file.js';
import { choice, matching, oneOrMany } from '../base/yaml/shapes.js';
import type { Options, TargetContext } from '../compiler/index.js';
import { CLAUDE_PLUGIN_VARIABLES } from './claude/agent.js';
import { rangesOf, reportUnsafeText, requireDescription } from './shared/checks.js';
import {
  dataOption,
  extraOptions,
  listOption,
  pathOptions,
  settingsOf,
  textMapOption,
  textOption,
} from './shared/options.js';
import type { ImportedFile, RuntimeTarget } from './shared/reading.js';
import { byDefault, type Setting, withFrontmatter, yamlSegments } from './shared/settings-text.js';

const SKILL_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const MOST_DESCRIPTION_CHARACTERS = 1024;
const ARGUMENTS = /\$(?:ARGUMENTS\b|\d+)/g;
const SKILL_VARIABLES = ['CLAUDE_SKILL_DIR', 'CLAUDE_SESSION_ID', 'CLAUDE_EFFORT', 'KIMI_SKILL_DIR', 'KIMI_SESSION_ID'];

const options: Options = {
  ...pathOptions,
  description: { schema: textOption.schema },
  license: textOption,
  compatibility: dataOption(matching(/^[\s\S]{1,500}$/, '1 to 500 characters')),
  metadata: textMapOption,
  'allowed-tools': { ...listOption(), read: (tools) => tools.items.map(({ text }) => text).join(' ') },
  dynamic: { schema: oneOrMany(choice(['arguments', 'commands'])) },
  ...extraOptions,
};

/** A skill is named after its folder. */
function checkedName({ agent, options: given, path, report }: TargetContext): Setting<string> {
  const { base, dir } = posix.parse(path);
  const name = posix.basename(dir);
  const at = given.get('path')?.at ?? agent.at;
  if (base !== 'SKILL.md' || !SKILL_NAME.test(name)) {
    const help = 'the file is NAME/SKILL.md, where NAME is 1 to 64 of a-z, 0-9 and single inner hyphens';
    report({ code: 'target-invalid', at, message: `${path} is not a valid place for a skill`, help });
  }
  return byDefault(name, at);
}

/** Both runtimes search the plain text, so neither a code span nor a fence is any protection. */
const COMMANDS = new Map([
  ['Claude Code', [/(?<!\S)!`[^`]+`/g, /```![\s\S]*?```/g]],
  ['OpenCode', [/!`[^`]+`/g]],
]);

/** What would be run as a shell command, and by which runtimes. */
function commandsIn(text: string): { readonly range: Range; readonly runtimes: readonly string[] }[] {
  const byStart = new Map<number, { range: Range; runtimes: string[] }>();
  for (const [runtime, patterns] of COMMANDS) {
    for (const range of patterns.flatMap((pattern) => rangesOf(text, pattern)))
      byStart.set(range.start, { range, runtimes: [...(byStart.get(range.start)?.runtimes ?? []), runtime] });
  }
  return [...byStart.values()];
}

/** The value of `dynamic` that an imported skill needs. */
function neededDynamic({ text }: ImportedFile): string[] | undefined {
  const parts = [
    ...(text.search(ARGUMENTS) === -1 ? [] : ['arguments']),
    ...(commandsIn(text).length ? ['commands'] : []),
  ];
  return parts.length ? parts : undefined;
}

function checkImported({ file, name, builtPath, builtFile, reader, warn }: ImportedFile): void {
  const folder = posix.dirname(builtPath);
  if (posix.basename(folder) !== name) {
    const message = `a skill is named after its folder, so \`${name}\` becomes \`${posix.basename(folder)}\``;
    warn(message, "to keep the name, change the target's `path`");
  }
  if (builtFile !== file && reader.namesIn(dirname(file)).length > 1)
    warn("the other files in this skill's folder are not imported", `copy them to ${folder}`);
}

function reportDynamicText(context: TargetContext): void {
  const { text } = context.prompt;
  const meant = context.options.itemsOf('dynamic').map((item) => item.text);
  reportUnsafeText(context, meant.includes('arguments') ? [] : rangesOf(text, ARGUMENTS), {
    severity: 'warning',
    effect: (variable) => `Claude Code replaces \`${variable}\` in a skill with its arguments`,
    help: "reword it; if you mean that, list `arguments` under the target's `dynamic`",
  });
  const commands = meant.includes('commands') ? [] : commandsIn(text);
  for (const names of new Set(commands.map(({ runtimes }) => runtimes.join(' and ')))) {
    const ranges = commands.filter(({ runtimes }) => runtimes.join(' and ') === names).map(({ range }) => range);
    reportUnsafeText(context, ranges, {
      severity: 'error',
      effect: () => `${names} would run the text from this \`!\` to the closing backtick as a shell command`,
      help: "put a space between the `!` and the backtick, or reword it; if you mean that, list `commands` under the target's `dynamic`",
    });
  }
}

export const skill: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.agents/skills/${agent}/SKILL.md`,
  runtimeVariables: [...CLAUDE_PLUGIN_VARIABLES, ...SKILL_VARIABLES],
  reading: {
    kind: 'folder',
    place: /\.[\w-]+\/skills\/.+\/SKILL\.md/,
    fileName: /^SKILL\.md$/,
    addedOptions: { dynamic: neededDynamic },
    check: checkImported,
  },
  write(context) {
    const description = requireDescription(context);
    const { length } = [...description.value];
    if (length > MOST_DESCRIPTION_CHARACTERS) {
      const message = `a skill's description has at most 1,024 characters, and this has ${length}`;
      context.report({ code: 'target-invalid', at: description.at, message, help: 'shorten it' });
    }
    reportDynamicText(context);
    const settings = { name: checkedName(context), description, ...settingsOf(context.options, options) };
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
