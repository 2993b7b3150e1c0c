import {
  type CodeAction,
  CodeActionKind,
  type TextEdit as EditorEdit,
  type Position,
  type Range,
} from 'vscode-languageserver';
import { type FixEdit, locate } from '../base/diagnostic.js';
import { editToAllow } from '../compiler/index.js';
import { diagnosticsOf, forEditor, type Placed } from './diagnostics.js';
import { editsElsewhere } from './manifest-actions.js';
import { offsetAt, rangeOfLocation, withoutRepeats } from './positions.js';
import { keysAt } from './schema.js';
import type { Session } from './workspace/session.js';

const LONGEST_TITLE = 50;

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

function titleOf(fix: readonly FixEdit[], code: string): string {
  const [edit, other] = fix;
  if (!edit || other || edit.text.includes('\n') || edit.text.length > LONGEST_TITLE) return `Fix ${code}`;
  const isInsertion = edit.line === edit.endLine && edit.column === edit.endColumn;
  return edit.text ? `${isInsertion ? 'Insert' : 'Change to'} ${edit.text}` : 'Remove it';
}

/** Only a Markdown file can hold a note or frontmatter, and only a warning can be allowed. */
function allowances({ diagnostic, realPath, isLinted, view }: Placed, text: string): [string, FixEdit[]][] {
  const { code, file = '' } = diagnostic;
  const warnings = keysAt({ keys: ['rules'], isKey: true, isFrontmatter: false });
  if (!warnings.includes(code) || !/\.(?:md|mdc|txt)$/i.test(realPath) || view?.isTemplate(realPath)) return [];
  const source = { path: file, text };
  const offset = diagnostic.excerpt && offsetAt(text, rangeOfLocation(diagnostic).start);
  const [here, inFile] = [editToAllow(source, code, offset), editToAllow(source, code)];
  const choices = [
    [`Allow ${code} here`, here?.text === inFile?.text ? undefined : here],
    // A runtime would read the key in its own frontmatter.
    [`Allow ${code} in this file`, isLinted ? undefined : inFile],
  ] as const;
  return choices.flatMap(([title, edit]) => (edit ? [[title, [{ ...locate(edit.at), text: edit.text }]]] : []));
}

export function codeActionsIn(realPath: string, range: Range, session: Session, canCreateFiles: boolean): CodeAction[] {
  const actions = diagnosticsOf(session).flatMap((placed) => {
    const { fix, code } = placed.diagnostic;
    const { start, end } = rangeOfLocation(placed.diagnostic);
    if (placed.realPath !== realPath || isBefore(end, range.start) || isBefore(range.end, start)) return [];
    const action = (title: string, edits: readonly FixEdit[]): CodeAction => {
      const changes: Record<string, EditorEdit[]> = {};
      for (const edit of edits) {
        const uri = session.uris.uriOf(placed.realPathOf(edit.file));
        changes[uri] = [...(changes[uri] ?? []), { range: rangeOfLocation(edit), newText: edit.text }];
      }
      return { title, kind: CodeActionKind.QuickFix, diagnostics: [forEditor(placed, session)], edit: { changes } };
    };
    return [
      ...(fix ? [{ ...action(titleOf(fix, code), fix), isPreferred: true }] : []),
      ...editsElsewhere(placed, session, canCreateFiles).map(([title, edit]) => ({ ...action(title, []), edit })),
      ...allowances(placed, session.texts.get(realPath) ?? '').map(([title, edits]) => action(title, edits)),
    ];
  });
  return withoutRepeats(actions);
}
