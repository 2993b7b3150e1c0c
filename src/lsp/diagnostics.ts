import { resolve } from 'node:path';
import {
  DiagnosticSeverity,
  type Diagnostic as EditorDiagnostic,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver';
import type { Diagnostic } from '../base/diagnostic.js';
import { generatedNotices } from './generated.js';
import { rangeOfLocation, withoutRepeats } from './positions.js';
import type { ProjectView } from './workspace/project-view.js';
import type { Session } from './workspace/session.js';

/** A diagnostic of the compiler's, and what its paths mean. */
export interface Placed {
  readonly diagnostic: Diagnostic;
  readonly realPath: string;
  readonly realPathOf: (path: string) => string;
  /** In a file that a runtime reads as it is. */
  readonly isLinted?: boolean;
  /** The project that has it, unless its manifest cannot be read now. */
  readonly view?: ProjectView | undefined;
}

/** One that has no file is shown at the top of the manifest. */
export function diagnosticsOf({ projects, loneFiles }: Session): Placed[] {
  const built = projects.flatMap((project) => {
    const realPathOf = (path: string): string => project.realPathOf(path);
    return project.diagnostics.map((diagnostic) => ({
      diagnostic,
      realPath: realPathOf(diagnostic.file ?? project.manifestPath),
      realPathOf,
      get view(): ProjectView | undefined {
        return project.isViewCurrent ? project.view : undefined;
      },
    }));
  });
  const linted = loneFiles.results.flatMap(({ folder, diagnostics, realPath }) => {
    const realPathOf = (path: string): string => resolve(folder, path);
    return diagnostics.map((diagnostic) => ({
      diagnostic,
      realPath: realPathOf(diagnostic.file ?? realPath),
      realPathOf,
      isLinted: true,
    }));
  });
  return [...built, ...linted];
}

export function forEditor({ diagnostic, realPathOf }: Placed, { uris }: Session): EditorDiagnostic {
  const { code, severity, message, help, related } = diagnostic;
  const relatedInformation = related.map((other) => ({
    message: other.message,
    location: { uri: uris.uriOf(realPathOf(other.file)), range: rangeOfLocation(other) },
  }));
  return {
    range: rangeOfLocation(diagnostic),
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'promptc',
    code,
    message: help ? `${message}\n${help}` : message,
    ...(related.length > 0 && { relatedInformation }),
  };
}

/** Sends each file's diagnostics when they differ from those that the editor has. */
export class Publisher {
  #sent = new Map<string, string>();
  readonly #send: (params: PublishDiagnosticsParams) => void;
  readonly #versionOf: (uri: string) => number | undefined;

  constructor(send: (params: PublishDiagnosticsParams) => void, versionOf: (uri: string) => number | undefined) {
    this.#send = send;
    this.#versionOf = versionOf;
  }

  publish(session: Session): void {
    const byUri = new Map<string, EditorDiagnostic[]>([...this.#sent.keys()].map((uri) => [uri, []]));
    for (const placed of diagnosticsOf(session)) {
      const uri = session.uris.uriOf(placed.realPath);
      const list = byUri.get(uri) ?? [];
      list.push(forEditor(placed, session));
      byUri.set(uri, list);
    }
    for (const [realPath, text] of session.texts) {
      const uri = session.uris.uriOf(realPath);
      const notices = generatedNotices(realPath, text, session);
      if (notices.length) byUri.set(uri, [...(byUri.get(uri) ?? []), ...notices]);
    }
    const sent = new Map<string, string>();
    for (const [uri, diagnostics] of byUri) {
      const params = { uri, version: this.#versionOf(uri), diagnostics: withoutRepeats(diagnostics) };
      const text = JSON.stringify(params);
      if (diagnostics.length) sent.set(uri, text);
      if (text !== this.#sent.get(uri)) this.#send(params);
    }
    this.#sent = sent;
  }
}
