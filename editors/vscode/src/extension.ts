import { commands, type ExtensionContext, type LogOutputChannel, Uri, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { findPromptc, NODE } from './find-promptc';
import { closePreviews, openPreview } from './preview';

const NOT_INSTALLED =
  'promptc is not installed in this project. Install it, or set `promptc.path`, then run "promptc: Restart Language Server".';

interface Project {
  readonly manifest: string;
  /** One that uses the file. */
  readonly agent?: string;
}

let client: LanguageClient | undefined;
let restarting: Promise<void> = Promise.resolve();

const folderOf = (file: Uri): Uri => Uri.joinPath(file, '..');

/** One server takes the whole workspace, since its manifests may share fragments. */
async function start(output: LogOutputChannel): Promise<void> {
  const manifests = await workspace.findFiles('**/prompts.config.{yaml,yml}', '**/node_modules/**', 100);
  const roots = (workspace.workspaceFolders ?? []).map(({ uri }) => uri);
  const promptc = [...roots, ...manifests.map(folderOf)].map(findPromptc).find(Boolean);
  if (!promptc) {
    if (manifests.length) void window.showWarningMessage(NOT_INSTALLED);
    return;
  }
  output.info(`Starting ${promptc}`);
  client = new LanguageClient(
    'promptc',
    { command: NODE.command, args: [promptc, 'lsp'], options: { env: NODE.env } },
    // By name, since other extensions give agents' files languages of their own.
    {
      documentSelector: [{ scheme: 'file', pattern: '**/*.{md,mdc,txt,xml,j2,jinja,jinja2,yaml,yml,json,toml}' }],
      outputChannel: output,
    },
  );
  await client.start();
  await markProjectFile();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

/** Those that a file belongs to, or all. */
async function projectsOf(file: Uri | undefined): Promise<Project[]> {
  return client?.isRunning() ? client.sendRequest<Project[]>('promptc/projects', { uri: file?.toString() }) : [];
}

/** Shows the preview's button only on a project's own files. */
async function markProjectFile(): Promise<void> {
  const file = window.activeTextEditor?.document.uri;
  if (file) await commands.executeCommand('setContext', 'promptc.isProjectFile', (await projectsOf(file)).length > 0);
}

async function chooseProject(): Promise<Project | undefined> {
  const own = await projectsOf(window.activeTextEditor?.document.uri);
  const projects = own.length ? own : await projectsOf(undefined);
  if (!projects.length)
    void window.showErrorMessage(client ? 'This workspace has no prompts.config.yaml.' : NOT_INSTALLED);
  if (projects.length < 2) return projects[0];
  const choices = projects.map((project) => ({
    ...project,
    label: workspace.asRelativePath(Uri.parse(project.manifest)),
  }));
  return window.showQuickPick(choices, { title: 'Which project?' });
}

async function preview(output: LogOutputChannel): Promise<void> {
  await restarting;
  const project = await chooseProject();
  if (!project) return;
  const manifest = Uri.parse(project.manifest);
  const promptc = findPromptc(folderOf(manifest));
  if (promptc) await openPreview({ promptc, manifest, agent: project.agent }, output);
  else void window.showErrorMessage(NOT_INSTALLED);
}

/** VS Code calls this in a trusted workspace only, as `capabilities` in package.json asks. */
export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel('promptc', { log: true });
  const restart = (): Promise<void> => {
    restarting = restarting
      .then(stop)
      .then(() => start(output))
      .catch((error: unknown) => output.error(String(error)));
    return restarting;
  };
  subscriptions.push(
    output,
    commands.registerCommand('promptc.restart', restart),
    commands.registerCommand('promptc.openPreview', () => preview(output)),
    window.onDidChangeActiveTextEditor(markProjectFile),
    workspace.onDidChangeWorkspaceFolders(() => client ?? restart()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('promptc.path') && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  closePreviews();
  return stop();
}
