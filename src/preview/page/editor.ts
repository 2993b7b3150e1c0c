// Links that open a source in the editor.
import type { FilePosition } from '../../base/source-file.js';

const EDITOR_LINK = /^vscode:\/\/file(.*):(\d+):(\d+)$/;

let projectFolder = 'file:///';

export function setProjectFolder(url: string): void {
  projectFolder = url;
}

export function editorHref({ file, line, column }: FilePosition): string {
  const { host, pathname } = new URL(file.split('/').map(encodeURIComponent).join('/'), projectFolder);
  return `vscode://file${host && `//${host}`}${pathname}:${line}:${column}`;
}

/** In an editor's frame such a link cannot be followed, so the frame's owner is asked to open the file. */
export function passLinkToEditor(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const [, path, line, column] = EDITOR_LINK.exec(link?.href ?? '') ?? [];
  if (!path || window.parent === window) return;
  event.preventDefault();
  const uri = path.startsWith('//') ? `file:${path}` : `file://${path}`;
  // A webview's origin cannot be known. Only the holder of the secret address can be the parent.
  window.parent.postMessage({ type: 'promptc:open', uri, line: Number(line), column: Number(column) }, '*');
}
