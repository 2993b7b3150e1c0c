import { dirname, posix } from 'node:path';
import type { Range } from '../base/source-file.js';
import { filePath, matching, oneOrMany } from '../base/yaml/shapes.js';
import type { Options, TargetContext } from '../compiler/model.js';
import { CLAUDE_PLUGIN_VARIABLES } from './claude/agent.js';
import { pathsSetting } from './claude/paths.js';
import { settingIn } from './meaning/setting.js';
import { descriptionOf, rangesOf, reportUnsafeText, requireDescription } from './shared/checks.js';
import { type CommandRunner, dynamicOption, isMeant, neededDynamic, reportCommands } from './shared/dynamic.js';
import { SKILL_FILE } from './shared/file-names.js';
import {
  dataOption,
  described,
  descriptionOption,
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
/** Wherever the skill is, since one folder of skills is often a link to another. */
const RUNNERS: readonly CommandRunner[] = ['Claude Code', 'OpenCode'];

const options: Options = {
  ...pathOptions,
  description: descriptionOption,
  license: described("The licence's name, or a side file that holds it.", textOption),
  compatibility: described(
    'What it needs to run, in at most 500 characters.',
    dataOption(matching(/^[\s\S]{1,500}$/, '1 to 500 characters')),
  ),
  metadata: described('Notes of your own, as text by name.', textMapOption),
  'allowed-tools': described('The tools that it may use without asking.', {
    ...listOption(),
    read: (tools) => tools.items.map(({ text }) => text).join(' '),
  }),
  files: described('Side files to copy beside SKILL.md: paths, folders and globs in `sources`. `!` leaves some out.', {
    schema: oneOrMany(filePath),
  }),
  dynamic: dynamicOption,
  ...extraOptions,
};

/** A skill is named after its folder. */
function checkedName({ agent, options: given, path, report }: TargetContext): Setting<string> {
  const { base, dir } = posix.parse(path);
  const name = posix.basename(dir);
  const at = given.get('path')?.at ?? agent.at;
  if (base !== SKILL_FILE || !SKILL_NAME.test(name)) {
    const help = 'the file is NAME/SKILL.md, where NAME is 1 to 64 of a-z, 0-9 and single inner hyphens';
    report({ code: 'target-invalid', at, message: `${path} is not a valid place for a skill`, help });
  }
  return byDefault(name, at);
}

function checkTypedName({ options: given, path, report }: TargetContext): void {
  const name = settingIn(given, 'name');
  const folder = posix.basename(posix.dirname(path));
  if (!name || name.text === folder) return;
  report({
    code: 'target-invalid',
    severity: 'warning',
    at: name.at,
    message: "a skill's `name` must be that of its folder",
    help: `write \`${folder}\`, or rename the folder`,
  });
}

function checkImported({ file, name, builtPath, builtFile, reader, warn }: ImportedFile): void {
  const folder = posix.dirname(builtPath);
  if (posix.basename(folder) !== name) {
    const message = `a skill is named after its folder, so \`${name}\` becomes \`${posix.basename(folder)}\``;
    warn(message, "to keep the name, change the target's `path`");
  }
  if (builtFile !== file && reader.namesIn(dirname(file)).length > 1)
    warn(
      "the other files in this skill's folder are not imported",
      `copy them to ${folder}, or into the sources and list them under the target's \`files\``,
    );
}

function isIn(folder: string, { path }: TargetContext): boolean {
  return `/${path}`.includes(`/${folder}/skills/`);
}

/** Claude Code does not read .agents/skills, and leaves `$1.50` alone. */
function reportArguments(context: TargetContext): void {
  if (isMeant(context, 'arguments')) return;
  const { text } = context.prompt;
  const ranges = rangesOf(text, ARGUMENTS);
  const isClaudes = ({ end }: Range): boolean =>
    !isIn('.agents', context) && !/^(?:\w|\.\d)/.test(text.slice(end, end + 2));
  const reportFor = (who: string, own: readonly Range[]): void =>
    reportUnsafeText(context, own, {
      severity: 'warning',
      effect: (variable) => `${who} \`${variable}\` in a skill with its arguments`,
      help: "reword it; if you mean that, list `arguments` under the target's `dynamic`",
    });
  reportFor('Claude Code replaces', ranges.filter(isClaudes));
  reportFor(
    'Kimi Code and OpenCode replace',
    ranges.filter((range) => !isClaudes(range)),
  );
}

export const skill: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.agents/skills/${agent}/${SKILL_FILE}`,
  sideFiles: (given) => given.itemsOf('files').map(({ path }) => path),
  runtimeVariables: [...CLAUDE_PLUGIN_VARIABLES, ...SKILL_VARIABLES],
  reading: {
    kind: 'folder',
    place: /\.[\w-]+\/skills\/.+\/SKILL\.md/,
    fileName: /^SKILL\.md$/,
    addedOptions: { dynamic: ({ text }) => neededDynamic(text, ARGUMENTS, RUNNERS) },
    check: checkImported,
  },
  write(context) {
    // Claude Code lists a skill with no description by its first paragraph, and shows a `name` without reading it.
    const isLenient = context.isTyped && isIn('.claude', context);
    const description =
      (isLenient ? descriptionOf(context) : requireDescription(context)) ?? byDefault('', context.options.keyAt);
    if (!isLenient) checkTypedName(context);
    const { length } = [...description.value];
    if (length > MOST_DESCRIPTION_CHARACTERS) {
      const message = `a skill's description has at most 1,024 characters, and this has ${length}`;
      context.report({ code: 'target-invalid', at: description.at, message, help: 'shorten it' });
    }
    reportArguments(context);
    reportCommands(context, RUNNERS);
    // The specification has no `paths`, so only Claude Code's folder gets the agent's globs.
    const paths = isIn('.claude', context) ? pathsSetting(context) : {};
    const settings = { name: checkedName(context), description, ...paths, ...settingsOf(context.options, options) };
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
