import { posix } from 'node:path';
import { decodeSource } from '../base/decode.js';
import { ignoreProblems } from '../base/diagnostic.js';
import type { Located } from '../base/source-file.js';
import { didYouMean } from '../base/suggest.js';
import { Field } from '../base/yaml/field.js';
import { parseYaml } from '../base/yaml/parse.js';
import type { BuiltAgent, Finding, Project, Rule, SettingReference } from '../compiler/model.js';

/** One file of an agent for a runtime. */
export interface AgentFile {
  readonly agent: string;
  readonly target: string;
  readonly folder: string;
  /** What the runtime calls the agent. */
  readonly called: Located<string>;
  readonly references: readonly SettingReference[];
}

function agentFilesOf({ agent, layout }: BuiltAgent): AgentFile[] {
  return layout.targets.flatMap(({ name: target, target: { facts }, options, fileSets }) => {
    const called = options.get('name')?.located ?? { value: agent.mirror?.called ?? agent.name, at: agent.at };
    return (facts ? fileSets.flatMap(([main]) => main ?? []) : []).map(({ path }) => {
      const folder = posix.dirname(path);
      return { agent: agent.name, target, folder, called, references: facts?.references?.(options, folder) ?? [] };
    });
  });
}

/** What agent files in YAML that promptc does not write name, in the usual folder and beside those that it writes. */
function referencesOfOthers(
  built: readonly AgentFile[],
  { files, manifest, outputPaths, isLeftOver }: Project,
): SettingReference[] {
  return [...manifest.targets].flatMap(([targetName, target]) => {
    const { dataFormat, facts } = target;
    if (dataFormat?.language !== 'yaml') return [];
    const usual = posix.dirname(posix.join(manifest.root?.value ?? '.', target.defaultPath('a')));
    const folders = new Set([usual, ...built.filter((file) => file.target === targetName).map(({ folder }) => folder)]);
    return [...folders].flatMap((folder) =>
      [...(files.list(files.writablePath(folder) ?? '') ?? [])].flatMap(([name, { kind, path: realPath }]) => {
        const path = posix.join(folder, name);
        const isOthers = kind === 'file' && /\.ya?ml$/.test(name) && !outputPaths.has(realPath) && !isLeftOver(path);
        const bytes = isOthers ? files.read(realPath) : undefined;
        const source = bytes && decodeSource(path, bytes, ignoreProblems);
        const root = source && parseYaml(source.text).root;
        const settings = root && new Field(root, source).get(dataFormat.settingsKey ?? '');
        return (settings && facts?.references?.(settings, folder)) ?? [];
      }),
    );
  });
}

function removed({ name, paths }: SettingReference): Finding {
  const message = `this names ${paths[0]}, which is no longer an output, so the build removes it`;
  return { at: name.at, message, help: 'remove this setting too, or put the agent back' };
}

/** The `name` of each file in a folder that promptc does not write. */
function otherNamesIn(folder: string, { files, outputPaths }: Project): string[] {
  const realPath = files.writablePath(folder);
  return [...((realPath && files.list(realPath)) || [])].flatMap(([name, { kind, path }]) => {
    const bytes = kind === 'file' && name.endsWith('.md') && !outputPaths.has(path) ? files.read(path) : undefined;
    const text = (bytes && decodeSource(name, bytes, ignoreProblems)?.text) ?? '';
    return /^name:[ \t]*(["']?)(.+?)\1[ \t]*$/m.exec(text)?.[2] ?? [];
  });
}

function missing({ kind, name, paths }: SettingReference, folder: string, names: readonly string[]): Finding {
  const { at, value } = name;
  if (kind === 'agent') {
    const remedy = didYouMean(name, names, "add the agent, or correct the name; it is the file's name or its `name`");
    return { at, message: `no agent in ${folder} is named \`${value}\``, ...remedy };
  }
  return kind === 'skill'
    ? { at, message: `there is no skill \`${value}\` in this project`, help: `the runtime looks for ${paths[0]}` }
    : { at, message: `there is no ${paths[0]}`, help: `the path counts from ${folder}, where the agent's file goes` };
}

function sharedNames(files: readonly AgentFile[], { manifest }: Project): Finding[] {
  const taken = new Map<string, AgentFile>();
  return files.flatMap((file): Finding | [] => {
    const { agent, target: name, folder, called } = file;
    const key = `${name}\0${folder}\0${called.value}`;
    const first = taken.get(key) ?? file;
    taken.set(key, first);
    if (!manifest.targets.get(name)?.facts?.callsByName || first.agent === agent) return [];
    return {
      at: called.at,
      message: `two agents in ${folder} are named \`${called.value}\`, so ${name} can call only one`,
      related:
        first.called.at.start === called.at.start && first.called.at.source.path === called.at.source.path
          ? []
          : [{ at: first.called.at, message: 'the other is named here' }],
      help: 'give each its own `name`',
    };
  });
}

export const referenceMissing: Rule<'reference-missing', AgentFile> = {
  code: 'reference-missing',
  severity: 'warning',
  summary: 'A sub-agent, a skill or a file that a setting names does not exist, or two agents have one runtime name.',
  reason:
    'The runtime stops, or goes on without it. What the build itself writes counts as existing. Built-in agents, ' +
    "absolute paths and a plugin's `plugin:name` are not looked up. What lies only in your home folder is missing " +
    'for everyone else, so it counts.',
  bad: [
    {
      text: 'Delegate.\n',
      agent: 'targets:\n  kimi-cli:\n    subagents:\n      tester: { path: ./tester.yaml, description: Runs tests }',
    },
    { text: 'Review.\n', agent: 'description: Reviews\ntargets:\n  claude-code: { skills: [style] }' },
  ],
  good: [
    {
      text: 'Review.\n',
      agent: 'description: Reviews\ntargets:\n  claude-code: { skills: [style] }',
      files: { '.claude/skills/style/SKILL.md': 'Write plainly.\n' },
    },
  ],
  notesOn: agentFilesOf,
  checkProject({ project }, report, files) {
    sharedNames(files, project).forEach(report);
    for (const reference of referencesOfOthers(files, project))
      if (reference.paths.every(project.isLeftOver)) report(removed(reference));
    for (const { target, folder, references } of files) {
      for (const reference of references) {
        const existing = reference.paths.filter(project.exists);
        if (existing.length && existing.every(project.isLeftOver)) report(removed({ ...reference, paths: existing }));
        if (existing.length) continue;
        const beside = files.filter((other) => other.target === target && other.folder === folder);
        const names =
          reference.kind === 'agent'
            ? [...beside.map(({ called }) => called.value), ...otherNamesIn(folder, project)]
            : [];
        if (!names.includes(reference.name.value)) report(missing(reference, folder, names));
      }
    }
  },
};
