// Tells whoever opens an output that its text is generated, and where to edit it instead.
import { DiagnosticSeverity, type Diagnostic as EditorDiagnostic } from 'vscode-languageserver';
import { lineAt } from '../base/source-file.js';
import { listOf } from '../base/wording.js';
import type { Output } from '../compiler/model.js';
import { findBlock } from '../snapshot/managed-block.js';
import { FILE_START, rangeOfSpan } from './positions.js';
import type { OpenProject } from './workspace/open-project.js';
import type { Session } from './workspace/session.js';

const MOST_NAMED = 3;

function sourcesOf({ copy, prompt }: Output): string[] {
  return copy ? [copy.from.path] : [...new Set(prompt.placed.map(({ fragment }) => fragment.listed.ref.path))];
}

function noticeOf(output: Output, text: string, project: OpenProject, { uris }: Session): EditorDiagnostic[] {
  const { managed, isCode } = output;
  const block = managed && findBlock(text, managed.name);
  if (managed && (!block || 'fault' in block)) return [];
  const paths = sourcesOf(output);
  const sources = paths.length ? paths : [output.at.source.path];
  const advice = isCode ? 'then run `promptc build`' : 'or run `promptc pull` after an edit here';
  return [
    {
      range: rangeOfSpan(lineAt({ path: output.path, text }, block && 'outer' in block ? block.outer.start : 0)),
      severity: DiagnosticSeverity.Information,
      source: 'promptc',
      code: 'generated',
      message: `this ${managed ? 'block' : 'file'} is generated from ${listOf(sources, MOST_NAMED)}\nedit the source, ${advice}`,
      relatedInformation: sources.map((path) => ({
        message: 'its source',
        location: { uri: uris.uriOf(project.realPathOf(path)), range: FILE_START },
      })),
    },
  ];
}

/** For an open file: one notice for the whole of it, or one for each block. */
export function generatedNotices(realPath: string, text: string, session: Session): EditorDiagnostic[] {
  return session.projects.flatMap(
    (project) =>
      (project.lastView?.outputsAt(realPath).length ? project.view : undefined)
        ?.outputsAt(realPath)
        .flatMap(({ output }) => noticeOf(output, text, project, session)) ?? [],
  );
}
