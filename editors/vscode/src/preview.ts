import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { env, type OutputChannel, Range, Uri, ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import { NODE } from './find-promptc';

interface OpenMessage {
  readonly type: string;
  readonly uri: string;
  readonly line: number;
  readonly column: number;
}

interface Wanted {
  /** The executable. */
  readonly promptc: string;
  readonly manifest: Uri;
  /** The one to show first. */
  readonly agent: string | undefined;
}

/** By the manifest's path. */
const panels = new Map<string, WebviewPanel>();

function addressOf(child: ChildProcess, output: OutputChannel): Promise<Uri> {
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      if (!stream) continue;
      createInterface(stream).on('line', (line) => {
        const address = stream === child.stderr && /^Preview: (http:\/\/127\.0\.0\.1:\d+\/\w+\/)$/.exec(line)?.[1];
        if (address) resolve(Uri.parse(address));
        else output.appendLine(line);
      });
    }
    child.on('error', reject).on('close', () => reject(new Error('`promptc watch` has stopped')));
  });
}

/** The page in a frame, with a script that passes on its requests to open a file. */
function frameOf(address: URL): string {
  const nonce = randomUUID();
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; frame-src ${address.origin}; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
<iframe title="promptc preview" allow="clipboard-write" src="${address.href}"></iframe>
<script nonce="${nonce}">
  const editor = acquireVsCodeApi();
  const frame = document.querySelector('iframe');
  addEventListener('message', ({ source, data }) => source === frame.contentWindow && editor.postMessage(data));
</script>`;
}

async function openSource({ type, uri, line, column }: OpenMessage, panel: WebviewPanel): Promise<void> {
  if (type !== 'promptc:open' || !uri.startsWith('file:')) return;
  const viewColumn = panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
  const selection = new Range(line - 1, column - 1, line - 1, column - 1);
  await window.showTextDocument(Uri.parse(uri), { viewColumn, selection });
}

/** Runs `promptc watch` for as long as the panel is open. */
export async function openPreview({ promptc, manifest, agent }: Wanted, output: OutputChannel): Promise<void> {
  const { fsPath } = manifest;
  const known = panels.get(fsPath);
  if (known) return known.reveal(undefined, true);

  const child = spawn(NODE.command, [promptc, 'watch', '--serve', '0', '--embed', '--config', fsPath], {
    cwd: dirname(fsPath),
    env: { ...NODE.env, NO_COLOR: '1', FORCE_COLOR: undefined },
  });
  const panel = window.createWebviewPanel(
    'promptc.preview',
    `Preview ${workspace.asRelativePath(manifest)}`,
    { viewColumn: ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
  );
  panels.set(fsPath, panel);
  panel.webview.onDidReceiveMessage((message: OpenMessage) => openSource(message, panel));
  panel.onDidDispose(() => {
    panels.delete(fsPath);
    child.kill();
  });
  const fail = (): void => {
    if (panels.get(fsPath) !== panel) return;
    panel.dispose();
    output.show(true);
    void window.showErrorMessage("The preview has stopped. promptc's output says why.");
  };
  child.on('close', fail);
  try {
    const address = await addressOf(child, output);
    // In a remote workspace this forwards the port. Only the port is mapped, so the secret path is added again.
    const origin = await env.asExternalUri(address.with({ path: '/' }));
    const page = Uri.joinPath(origin, address.path).with({ fragment: agent ? `agent=${agent}` : '' });
    panel.webview.html = frameOf(new URL(page.toString(true)));
  } catch (error) {
    output.appendLine(String(error));
    fail();
  }
}

export function closePreviews(): void {
  for (const panel of panels.values()) panel.dispose();
}
