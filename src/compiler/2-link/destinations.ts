import { dirname, posix, resolve } from 'node:path';
import { remembered } from '../../base/collections.js';
import type { Problem, Report } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import { isWindowsDevice, relativePath } from '../../base/files/paths.js';
import type { Located, Span } from '../../base/source-file.js';
import { keyed, type Schema } from '../../base/yaml/shapes.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import { validate } from '../../base/yaml/validate.js';
import type { Layout, PlacedTarget } from '../model/built-agent.js';
import type { AgentSpec, Manifest, Mirrored, TargetUse } from '../model/manifest.js';
import type { Destination } from '../model/output.js';
import type { Target, Targets } from '../model/target.js';
import { type ManagedBlock, schemasOf } from '../model/target-traits.js';
import { copyPathsOf } from './in-place/mirrors.js';
import { type OwnFiles, Patterns } from './in-place/own-files.js';
import type { SideFileFinder } from './side-files.js';

interface Claim extends Destination {
  /** Reports for the agent that made it. */
  readonly report: Report;
  readonly block: ManagedBlock['name'] | undefined;
}

export function outDirOf(manifest: Manifest): string {
  return manifest.outDir?.value ?? 'dist';
}

function faultOnWindows(name: string): string | undefined {
  if (isWindowsDevice(name)) return `\`${name}\` is the name of a device`;
  if (/[<>:"|?*]|[^ -\uffff]/.test(name)) return `a name cannot hold < > : " | ? * or a control character`;
  return name !== '..' && /[. ]$/.test(name) ? 'a name cannot end in a dot or a space' : undefined;
}

/** It is a warning, since the file works on other systems. */
function reportUnportablePath(path: string, at: Span, report: Report): void {
  const fault = path.split('/').map(faultOnWindows).find(Boolean);
  if (!fault) return;
  const message = `git for Windows cannot check out ${path}: ${fault}`;
  report({ code: 'target-invalid', severity: 'warning', at, message, help: 'choose another name or `path`' });
}

export class Destinations {
  readonly #manifest: Manifest;
  readonly #schemas = new Map<Target, Schema>();
  readonly #targets: Targets;
  readonly #files: Files;
  readonly #sideFiles: SideFileFinder;
  readonly #ownFiles: OwnFiles;
  /** By real path in lower case, since macOS and Windows ignore case. */
  readonly #taken = new Map<string, Claim[]>();
  readonly #folders = new Map<string, Claim>();
  readonly realPaths = new Set<string>();

  constructor(manifest: Manifest, targets: Targets, files: Files, sideFiles: SideFileFinder, ownFiles: OwnFiles) {
    this.#ownFiles = ownFiles;
    this.#sideFiles = sideFiles;
    this.#manifest = manifest;
    this.#targets = targets;
    this.#files = files;
  }

  layOut(agent: AgentSpec, report: Report): Layout {
    const { outDir, root, hasPromptFiles } = this.#manifest;
    const inOutDir = { value: outDirOf(this.#manifest), at: outDir?.at ?? agent.at };
    const file = { value: `${agent.name}/system_prompt.md`, at: agent.at };
    const prompt =
      hasPromptFiles && agent.entries.length && !agent.mirror ? this.#claim(inOutDir, file, report) : undefined;
    const targets = agent.targets.flatMap(({ name, options: written }): PlacedTarget[] => {
      const target = this.#targets.get(name);
      if (!target) return [];
      const schema = remembered(this.#schemas, target, () => keyed(schemasOf(target.options)));
      const { root: checked, problems } = validate(written.node, schema);
      reportYamlProblems(problems, this.#manifest.source, 'target-invalid', report);
      if (!checked) return [];
      const options = written.withNode(checked);
      const base =
        target.isRenderedLater && !options.itemsOf('path').length
          ? inOutDir
          : (root ?? { value: '.', at: options.keyAt });
      const block = target.managed?.(options, '')?.name;
      const mainFiles = this.#mainFiles(agent, { name, options }, target, block !== undefined, report);
      const fileSets = mainFiles.flatMap(({ value, at }) => {
        const { dir, name: stem } = posix.parse(value);
        const paths = [value, ...(target.companions ?? []).map((extension) => posix.join(dir, stem + extension))];
        const files = paths.flatMap((path) => this.#claim(base, { value: path, at }, report, block) ?? []);
        return files.length === paths.length ? [files] : [];
      });
      const mirrored = (target.sideFiles && agent.mirror?.sideFiles) || [];
      const sideFiles = [
        ...mirrored.map((ref) => ({ ref, value: ref.name, at: agent.at })),
        ...this.#sideFiles.find(target.sideFiles?.(options) ?? [], agent, report),
      ];
      const copies = mainFiles.flatMap((main) =>
        sideFiles.flatMap(({ value, at, ref }) => {
          const destination = this.#claim(base, { value: posix.join(posix.dirname(main.value), value), at }, report);
          return destination ? { ...destination, from: ref } : [];
        }),
      );
      return [{ name, target, options, copies, fileSets }];
    });
    const cases = agent.cases.flatMap(({ name, at }) => {
      const destination = this.#claim(inOutDir, { value: `${agent.name}/cases/${name}.md`, at }, report);
      return destination ? [[name, destination] as const] : [];
    });
    return { prompt, targets, cases: new Map(cases) };
  }

  /** From `root`. A block's `path` may be a glob of the files that exist. */
  #mainFiles(
    { name, mirror }: AgentSpec,
    use: TargetUse,
    target: Target,
    isBlock: boolean,
    report: Report,
  ): Located<string>[] {
    const { options } = use;
    if (mirror) return this.#copiesOf(mirror, use, target, isBlock, report);
    const given = options.itemsOf('path').map(({ path }) => path);
    if (!given.length) return [{ value: target.defaultPath(name), at: options.keyAt }];
    const globs = isBlock ? given.filter(({ value }) => /^!|[*?]|\{[^{}]*,/.test(value)) : [];
    if (!globs[0]) return given;
    const outright = given.filter((path) => !globs.includes(path));
    const found = this.#ownFiles.find(new Patterns(globs, report), report);
    if (!found.length) {
      const help = 'a glob only adds to files that exist; to create one, name it outright';
      report({ code: 'target-invalid', severity: 'warning', at: globs[0].at, message: 'this matches no file', help });
    }
    const matched = found.map(({ value, at }) => ({ value: value.name, at }));
    return [
      ...outright,
      ...matched.filter(({ value }) => !outright.some((path) => posix.normalize(path.value) === value)),
    ];
  }

  #copiesOf(mirror: Mirrored, use: TargetUse, target: Target, isBlock: boolean, report: Report): Located<string>[] {
    const { folder } = this.#files.host;
    const isSource = ({ value }: Located<string>): boolean =>
      this.#files.writablePath(resolve(folder, this.#manifest.root?.value ?? '.', value)) === mirror.ref.realPath;
    const paths = copyPathsOf(mirror, use, target);
    const own = paths.find(isSource);
    if (isBlock) {
      const help = 'remove `managed`, or write an agent for the block';
      report({ code: 'target-invalid', at: use.options.keyAt, message: 'a mirror writes whole files', help });
    } else if (own) {
      const isLinked = own.value !== mirror.ref.name;
      report({
        code: 'output-conflict',
        at: own.at,
        message: `this would copy the mirror's sources onto themselves${isLinked ? ', through a link' : ''}`,
        help: isLinked
          ? 'the link shares them already, so remove the target'
          : "give the target another `path`, in which `*` is the source's name",
      });
    }
    return isBlock || own ? [] : paths;
  }

  #claim(
    base: Located<string>,
    { value, at }: Located<string>,
    report: Report,
    block?: Claim['block'],
  ): Destination | undefined {
    const { folder } = this.#files.host;
    const path = relativePath(folder, resolve(folder, base.value, value));
    const realPath = this.#files.writablePath(path);
    if (!realPath) {
      const isBaseAtFault = !this.#files.writablePath(base.value);
      report({
        code: 'path-outside',
        at: isBaseAtFault ? base.at : at,
        message: `${isBaseAtFault ? base.value : path} leads out of the project, or into .git`,
        help: "outputs stay inside the git work tree, or without git inside the manifest's folder",
      });
      return undefined;
    }
    reportUnportablePath(path, at, report);
    const destination = { path, realPath, at };
    const key = realPath.normalize('NFC').toLowerCase();
    const folders: string[] = [];
    for (
      let parent = dirname(key);
      parent.length >= this.#files.host.root.length && parent !== folders.at(-1);
      parent = dirname(parent)
    )
      folders.push(parent);
    const others = this.#taken.get(key) ?? [];
    const rival =
      others.find((other) => !block || !other.block || other.block === block || other.path !== path) ??
      this.#folders.get(key) ??
      folders.map((parent) => this.#taken.get(parent)?.[0]).find(Boolean);
    if (rival) {
      const conflict: Problem = {
        code: 'output-conflict',
        at,
        message:
          rival.path === path
            ? `two outputs go to ${path}`
            : `${path} and ${rival.path} are the same place, once links are followed and case is ignored`,
        related: rival.at.start === at.start ? [] : [{ at: rival.at, message: 'the other comes from here' }],
        help:
          block && rival.block && rival.path === path
            ? 'give each block its own name, as in `managed: security`'
            : 'give one of them another `path` or name',
      };
      // Building either agent alone would overwrite the other's file.
      for (const reportTo of new Set([rival.report, report])) reportTo(conflict);
      return undefined;
    }
    const claim = { ...destination, report, block };
    this.#taken.set(key, [...others, claim]);
    for (const parent of folders) this.#folders.set(parent, claim);
    this.realPaths.add(realPath);
    return destination;
  }
}
