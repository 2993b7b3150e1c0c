// A small editor that talks to a real `promptc lsp` process. The benchmark uses it too, so it does not import Vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CLI, ENV } from './project-folder.js';

/** Marks the cursor in a piece of text. */
export const CURSOR = '‸';

export class Editor {
  /** The latest of each file, by its name. */
  diagnostics = new Map();
  messages = [];
  errors = [];
  onDiagnostics = () => {};
  #documents = new Map();

  static async start(folder, { args = [], node = [], workspaceEdit = { resourceOperations: ['rename'] } } = {}) {
    const editor = new Editor(
      folder,
      spawn(process.execPath, [...node, CLI, 'lsp', ...args], { cwd: folder, env: ENV }),
    );
    await editor.request('initialize', {
      processId: process.pid,
      workspaceFolders: [{ uri: editor.uri('.'), name: 'workspace' }],
      capabilities: { workspace: { workspaceFolders: true, workspaceEdit } },
    });
    await editor.notify('initialized', {});
    return editor;
  }

  constructor(folder, child) {
    this.folder = folder;
    this.child = child;
    this.connection = createMessageConnection(child.stdout, child.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.diagnostics.set(this.nameOf(params.uri), params.diagnostics);
      this.onDiagnostics(params);
    });
    this.connection.onNotification('window/showMessage', ({ message }) => this.messages.push(message));
    this.connection.onNotification('window/logMessage', ({ message }) => this.errors.push(message));
    this.connection.listen();
  }

  /** Gives the exit code. */
  async stop() {
    const exited = once(this.child, 'exit');
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    const [code] = await exited;
    this.connection.dispose();
    return code;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  uri(name) {
    return pathToFileURL(join(this.folder, name)).href;
  }

  nameOf(uri) {
    return relative(this.folder, fileURLToPath(uri));
  }

  #document(name) {
    return this.#documents.get(name) ?? TextDocument.create('', '', 0, readFileSync(join(this.folder, name), 'utf8'));
  }

  text(name) {
    return this.#document(name).getText();
  }

  open(name, text = this.text(name)) {
    if (this.#documents.has(name)) return this;
    this.#documents.set(name, TextDocument.create(this.uri(name), 'markdown', 1, text));
    this.notify('textDocument/didOpen', {
      textDocument: { uri: this.uri(name), languageId: 'markdown', version: 1, text },
    });
    return this;
  }

  close(name) {
    this.#documents.delete(name);
    this.notify('textDocument/didClose', { textDocument: { uri: this.uri(name) } });
    return this;
  }

  #change(name, change) {
    const document = this.open(name).#documents.get(name);
    TextDocument.update(document, [change], document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    this.notify('textDocument/didChange', { textDocument, contentChanges: [change] });
    return this;
  }

  #offsetOf(name, text) {
    const offset = this.text(name).indexOf(text);
    if (offset === -1) throw new Error(`${name} does not hold ${text}`);
    return offset;
  }

  /** Replaces text, without saving. */
  type(name, from, to) {
    const offset = this.#offsetOf(name, from);
    const [start, end] = [offset, offset + from.length].map((each) => this.#document(name).positionAt(each));
    return this.#change(name, { range: { start, end }, text: to });
  }

  setText(name, text) {
    return this.#documents.has(name) ? this.#change(name, { text }) : this.open(name, text);
  }

  /** Asks about the place that `CURSOR` marks in a piece of the file's text. */
  ask(method, name, marked, params = {}) {
    const offset = this.open(name).#offsetOf(name, marked.replace(CURSOR, '')) + marked.indexOf(CURSOR);
    const position = this.#document(name).positionAt(offset);
    const rest = { range: { start: position, end: position }, context: { includeDeclaration: true, diagnostics: [] } };
    return this.request(`textDocument/${method}`, {
      textDocument: { uri: this.uri(name) },
      position,
      ...rest,
      ...params,
    });
  }

  /** The server sends what it has to before it answers a request. */
  async settled() {
    await this.request('promptc/projects', {});
    return this;
  }

  /** Each as `file:line code text`. */
  async problems() {
    await this.settled();
    const lines = [...this.diagnostics].flatMap(([name, all]) =>
      all.map(({ range, code }) =>
        `${name}:${range.start.line + 1} ${code} ${this.#document(name).getText(range)}`.trim(),
      ),
    );
    return lines.sort();
  }

  /** Each as `file:line text`. */
  places(locations) {
    return locations.map(({ uri, range }) => {
      const name = this.nameOf(uri);
      return `${name}:${range.start.line + 1} ${this.#document(name).getText(range)}`.trim();
    });
  }

  /** Applies a workspace edit. Text stays unsaved. */
  apply({ changes = {}, documentChanges = [] }) {
    const steps = [
      ...Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits })),
      ...documentChanges,
    ];
    for (const { textDocument, edits, oldUri, newUri } of steps) {
      const name = this.nameOf(oldUri ?? textDocument.uri);
      if (oldUri) this.move(name, this.nameOf(newUri));
      else this.setText(name, TextDocument.applyEdits(this.#document(name), edits));
    }
    return this;
  }

  /** Saves and closes every file. */
  saveAll() {
    for (const [name, document] of this.#documents) {
      writeFileSync(join(this.folder, name), document.getText());
      this.close(name);
    }
    return this;
  }

  move(from, to) {
    this.saveAll();
    mkdirSync(dirname(join(this.folder, to)), { recursive: true });
    renameSync(join(this.folder, from), join(this.folder, to));
    return this;
  }
}
