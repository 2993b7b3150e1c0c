import { dirname, posix, resolve } from 'node:path';
import type { Problem, Report } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import { isWindowsDevice, relativePath } from '../../base/files/paths.js';
import type { Located, Span } from '../../base/source-file.js';
import { keyed } from '../../base/yaml/shapes.js';
import { reportYamlProblems } from '../../base/yaml/tree.js';
import { validate } from '../../base/yaml/validate.js';
import type { Layout, PlacedTarget } from '../model/built-agent.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Destination } from '../model/output.js';
import type { Targets } from '../model/target.js';
import { schemasOf } from '../model/target-traits.js';
import type { SideFileFinder } from './side-files.js';

interface Claim extends Destination {
  /** Reports for the agent that made it. */
  readonly report: Report;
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
  readonly #targets: Targets;
  readonly #files: Files;
  readonly #sideFiles: SideFileFinder;
  /** By real path in lower case, since macOS and Windows ignore case. */
  readonly #taken = new Map<string, Claim>();
  readonly #folders = new Map<string, Claim>();
  readonly realPaths = new Set<string>();

  constructor(manifest: Manifest, targets: Targets, files: Files, sideFiles: SideFileFinder) {
    this.#sideFiles = sideFiles;
    this.#manifest = manifest;
    this.#targets = targets;
    this.#files = files;
  }

  layOut(agent: AgentSpec, report: Report): Layout {
    const { outDir, root, hasPromptFiles } = this.#manifest;
    const inOutDir = { value: outDirOf(this.#manifest), at: outDir?.at ?? agent.at };
    const file = { value: `${agent.name}/system_prompt.md`, at: agent.at };
    const prompt = hasPromptFiles && agent.entries.length ? this.#claim(inOutDir, file, report) : undefined;
    const targets = agent.targets.flatMap(({ name, options: written }): PlacedTarget[] => {
      const target = this.#targets.get(name);
      if (!target) return [];
      const { root: checked, problems } = validate(written.node, keyed(schemasOf(target.options)));
      reportYamlProblems(problems, this.#manifest.source, 'target-invalid', report);
      if (!checked) return [];
      const options = written.withNode(checked);
      const given = options.itemsOf('path').map(({ path }) => path);
      const base = target.isRenderedLater && !given.length ? inOutDir : (root ?? { value: '.', at: options.keyAt });
      const mainFiles = given.length ? given : [{ value: target.defaultPath(agent.name), at: options.keyAt }];
      const fileSets = mainFiles.flatMap(({ value, at }) => {
        const { dir, name: stem } = posix.parse(value);
        const paths = [value, ...(target.companions ?? []).map((extension) => posix.join(dir, stem + extension))];
        const files = paths.flatMap((path) => this.#claim(base, { value: path, at }, report) ?? []);
        return files.length === paths.length ? [files] : [];
      });
      const sideFiles = this.#sideFiles.find(target.sideFiles?.(options) ?? [], agent, report);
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

  #claim(base: Located<string>, { value, at }: Located<string>, report: Report): Destination | undefined {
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
    const rival =
      this.#taken.get(key) ?? this.#folders.get(key) ?? folders.map((parent) => this.#taken.get(parent)).find(Boolean);
    if (rival) {
      const conflict: Problem = {
        code: 'output-conflict',
        at,
        message:
          rival.path === path
            ? `two outputs go to ${path}`
            : `${path} and ${rival.path} are the same place, once links are followed and case is ignored`,
        related: rival.at.start === at.start ? [] : [{ at: rival.at, message: 'the other comes from here' }],
        help: 'give one of them another `path` or name',
      };
      // Building either agent alone would overwrite the other's file.
      for (const reportTo of new Set([rival.report, report])) reportTo(conflict);
      return undefined;
    }
    const claim = { ...destination, report };
    this.#taken.set(key, claim);
    for (const parent of folders) this.#folders.set(parent, claim);
    this.realPaths.add(realPath);
    return destination;
  }
}
