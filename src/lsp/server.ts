// The language server's entry. It has a bundle of its own, so that no other command loads the protocol's library.
import {
  CodeActionKind,
  createConnection,
  type InitializeResult,
  MessageType,
  ShowMessageNotification,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf } from '../base/wording.js';
import { codeActionsIn } from './code-actions.js';
import { completionsAt, TRIGGER_CHARACTERS } from './completion/index.js';
import { Publisher } from './diagnostics.js';
import { hoverAt } from './hover.js';
import { documentLinksIn } from './links.js';
import { definitionsAt, referencesAt } from './navigation.js';
import { type Cursor, offsetAt } from './positions.js';
import { editForMoves, prepareRename, rename } from './rename/index.js';
import { Session } from './workspace/session.js';

const CAPABILITIES: InitializeResult['capabilities'] = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  definitionProvider: true,
  documentLinkProvider: {},
  referencesProvider: true,
  hoverProvider: true,
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    fileOperations: { willRename: { filters: [{ scheme: 'file', pattern: { glob: '**' } }] } },
  },
};

/** Serves one editor on stdin and stdout, until that ends the process. `manifests` add to those that it finds. */
export function serve(manifests: readonly string[]): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const publisher = new Publisher(
    (params) => void connection.sendDiagnostics(params),
    (uri) => documents.get(uri)?.version,
  );
  const session: Session = new Session(manifests, {
    onRefreshed: () => publisher.publish(session),
    onError: (error) => connection.console.error((error instanceof Error && error.stack) || messageOf(error)),
  });
  const { uris } = session;

  function atCursor<Params extends TextDocumentPositionParams, Answer>(
    answer: (cursor: Cursor, params: Params) => Answer | undefined,
  ): (params: Params) => Answer | null {
    return (params) => {
      session.refresh();
      const realPath = uris.pathOf(params.textDocument.uri) ?? '';
      const text = session.texts.get(realPath);
      if (text === undefined) return null;
      const cursor = { realPath, source: { path: realPath, text }, offset: offsetAt(text, params.position) };
      return answer(cursor, params) ?? null;
    };
  }

  let hasFolderEvents = false;
  let canMoveFiles = false;
  let canCreateFiles = false;
  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    for (const { uri } of workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])) uris.addFolder(uri);
    hasFolderEvents = capabilities.workspace?.workspaceFolders === true;
    canMoveFiles = capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('rename') === true;
    canCreateFiles = capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('create') === true;
    return { capabilities: CAPABILITIES, serverInfo: { name: 'promptc' } };
  });
  connection.onInitialized(() => {
    session.searchWorkspace();
    if (!hasFolderEvents) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) uris.removeFolder(uri);
      for (const { uri } of added) uris.addFolder(uri);
      session.searchWorkspace();
    });
  });

  documents.onDidOpen(({ document }) => uris.open(document.uri));
  documents.onDidChangeContent(({ document }) => {
    const realPath = uris.pathOf(document.uri);
    if (realPath) session.setText(realPath, document.getText());
  });
  documents.onDidClose(({ document }) => {
    const realPath = uris.pathOf(document.uri);
    uris.close(document.uri);
    if (realPath) session.close(realPath);
  });

  connection.onCompletion(atCursor((cursor) => completionsAt(cursor, session)));
  connection.onDefinition(atCursor((cursor) => definitionsAt(cursor, session)));
  connection.onReferences(atCursor((cursor, { context }) => referencesAt(cursor, context.includeDeclaration, session)));
  connection.onDocumentLinks(({ textDocument }) => {
    session.refresh();
    return documentLinksIn(uris.pathOf(textDocument.uri) ?? '', session);
  });
  connection.onHover(atCursor((cursor) => hoverAt(cursor, session)));
  connection.onCodeAction(({ textDocument, range }) => {
    session.refresh();
    return codeActionsIn(uris.pathOf(textDocument.uri) ?? '', range, session, canCreateFiles);
  });
  connection.onPrepareRename(atCursor((cursor) => prepareRename(cursor, session)));
  connection.onRenameRequest((params) => {
    // Edits must fit the files as they are now, even if the watcher has not told of a change yet.
    session.noteDiskChange();
    return atCursor((cursor) => rename(cursor, params.newName, session, canMoveFiles))(params);
  });
  connection.workspace.onWillRenameFiles(({ files }) => {
    session.noteDiskChange();
    session.refresh();
    const moves = files.flatMap(({ oldUri, newUri }) => {
      const [from, to] = [uris.pathOf(oldUri), uris.newPathOf(newUri)];
      return from && to ? [[from, to] as const] : [];
    });
    const { edit, harm } = editForMoves(new Map(moves), session);
    const message = `promptc: after this move, ${harm}.`;
    if (harm) void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    return Object.keys(edit.changes ?? {}).length ? edit : null;
  });
  // For an editor's own commands, such as opening the preview: the projects that a file belongs to, or all.
  connection.onRequest('promptc/projects', ({ uri }: { readonly uri?: string }) => {
    session.refresh();
    const realPath = uris.pathOf(uri ?? '') ?? '';
    return session.projects
      .filter((project) => !uri || project.has(realPath))
      .map(({ manifestPath, view }) => ({ manifest: uris.uriOf(manifestPath), agent: view?.firstUserOf(realPath) }));
  });

  documents.listen(connection);
  connection.listen();
}
