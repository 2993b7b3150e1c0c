import { resolve } from 'node:path';
import type { Plugin, ResolvedConfig, ViteDevServer } from 'vite';
import { build } from '../api/build.js';
import type { Options } from '../api/context/options.js';
import { PROJECT_OPTIONS } from '../api/context/options.js';
import { type OpenedProject, openProject } from '../api/context/project.js';
import { compile } from '../api/steps/compile.js';
import { type Watcher, watch } from '../api/watch.js';
import { isInside, relativePath } from '../base/files/paths.js';
import { parseOptions } from '../base/options.js';
import { manifestIn } from '../io/manifest/find.js';
import { formatDiagnostics } from '../report/diagnostics.js';
import { styleWith } from '../report/style.js';
import type { Result } from '../snapshot/result.js';
import { emptiedFolders } from './emptied-folders.js';

const NAME = 'promptc';

/** Vite empties its output folder on every build, which would delete prompts that are committed and imported. */
async function refuseOutputsIn(bundleFolders: readonly string[], project: OpenedProject): Promise<void> {
  const { outputPaths } = await compile(project);
  const emptied = bundleFolders.map((folder) => project.files.realPath(folder) ?? folder);
  const doomed = [...outputPaths].find((path) => emptied.some((folder) => isInside(folder, path)));
  if (!doomed) return;
  const path = relativePath(project.place.folder, doomed);
  throw new Error(
    `promptc would write ${path} into the folder that Vite empties. ` +
      `Set another \`outDir\` in ${project.place.name}, such as \`outDir: src/prompts\`.`,
  );
}

/** What a mend could change: the manifest, the faulty files, and the outputs, which promptc's own watcher writes. */
async function pathsToWatch(project: OpenedProject, { diagnostics }: Result): Promise<string[]> {
  const { outputPaths } = await compile(project);
  const { folder, name } = project.place;
  const named = [name, ...diagnostics.flatMap(({ file }) => file ?? [])];
  return [...named.map((path) => resolve(folder, path)), ...outputPaths];
}

/** Builds the prompts before Vite bundles, and again on every save while it serves. */
export default function promptc(options: Options = {}): Plugin {
  let config: ResolvedConfig;
  let projectOptions = options;
  let folder = '';
  let server: ViteDevServer | undefined;
  let watcher: Promise<Watcher> | undefined;
  let failure: Result | undefined;

  const describe = ({ diagnostics }: Result): string =>
    formatDiagnostics(
      diagnostics,
      styleWith(false, (path) => relativePath(config.root, resolve(folder, path))),
    ).trimEnd();

  function showOverlay(result: Result): void {
    const {
      file,
      line = 1,
      column = 1,
      message = '',
    } = result.diagnostics.find(({ severity }) => severity === 'error') ?? result.diagnostics[0] ?? {};
    const id = file && resolve(folder, file);
    const loc = id ? { file: id, line, column } : undefined;
    server?.ws.send({ type: 'error', err: { plugin: NAME, message, frame: describe(result), stack: '', id, loc } });
  }

  function show(result: Result): void {
    if (result.diagnostics.length) config.logger[result.ok ? 'warn' : 'error'](describe(result));
    if (!result.ok) showOverlay(result);
    // A mend that changes no output gives Vite no reason to take the overlay away.
    else if (failure) server?.ws.send({ type: 'full-reload' });
    failure = result.ok ? undefined : result;
  }

  async function stopWatching(): Promise<void> {
    const stopping = watcher;
    watcher = undefined;
    await (await stopping)?.close();
  }

  return {
    name: NAME,
    enforce: 'pre',
    async configResolved(resolved) {
      config = resolved;
      const given = parseOptions(options, PROJECT_OPTIONS);
      const isFromRoot = given.config !== undefined || manifestIn(config.root);
      projectOptions = isFromRoot ? { ...given, config: resolve(config.root, given.config ?? '.') } : given;
      const project = openProject(projectOptions);
      folder = project.place.folder;
      const emptied = emptiedFolders(config);
      if (emptied.length) await refuseOutputsIn(emptied, project);
    },
    configureServer(given) {
      server = given;
      server.ws.on('connection', () => failure && showOverlay(failure));
    },
    async buildStart() {
      // Vite can see a mend before promptc's own watcher does.
      if (!this.meta.watchMode || (failure && config.command === 'build')) show(await build(projectOptions));
      if (this.meta.watchMode) {
        watcher ??= watch({ ...projectOptions, onResult: show });
        await watcher;
      }
      if (!failure || config.command !== 'build') return;
      // A bundle that fails here has read no file, so nothing would start the next one.
      const failed = failure;
      const paths = this.meta.watchMode ? await pathsToWatch(openProject(projectOptions), failed) : [];
      for (const path of paths) this.addWatchFile(path);
      this.error(`the prompts have errors:\n\n${describe(failed)}`);
    },
    async closeBundle() {
      // Under `vite build --watch` this comes after every bundle.
      if (config.command === 'serve') await stopWatching();
    },
    closeWatcher: stopWatching,
  };
}
