import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Uri, workspace } from 'vscode';

/** VS Code's own Node runs promptc, so the PATH need not have one. */
export const NODE = { command: process.execPath, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };

function executableIn(folder: string): string | undefined {
  const path = join(folder, 'package.json');
  const bin: unknown = existsSync(path) && JSON.parse(readFileSync(path, 'utf8')).bin?.promptc;
  return typeof bin === 'string' && existsSync(join(folder, bin)) ? join(folder, bin) : undefined;
}

function installedAbove(folder: string): string | undefined {
  const here = executableIn(join(folder, 'node_modules', 'promptc'));
  return here ?? (dirname(folder) === folder ? undefined : installedAbove(dirname(folder)));
}

/** The executable that `promptc.path` names, or else the one that a folder's own `npx promptc` would run. */
export function findPromptc(folder: Uri): string | undefined {
  const configured = workspace.getConfiguration('promptc', folder).get<string>('path');
  const base = workspace.getWorkspaceFolder(folder)?.uri ?? folder;
  return configured ? executableIn(resolve(base.fsPath, configured)) : installedAbove(folder.fsPath);
}
