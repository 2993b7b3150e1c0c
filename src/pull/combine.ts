import { isDeepStrictEqual } from 'node:util';
import { type Problem, Refusal } from '../base/diagnostic.js';
import type { SourceFile, Span } from '../base/source-file.js';
import { editsOverlap, editsToReach, type TextEdit } from '../base/text-edit.js';
import { listOf } from '../base/wording.js';
import { removeIn, setIn } from './edit-yaml.js';
import type { SourceEdits } from './map/map-output.js';
import type { SettingEdit } from './map/map-settings.js';

/** The edits that came from one output. */
export interface Pulled extends SourceEdits {
  readonly path: string;
}

export function contradiction(first: string, second: string, subject: string, at: Span | string): Refusal {
  return new Refusal({
    code: 'edit-conflict',
    at,
    message:
      first === second
        ? `${first} holds ${subject} more than once, and its copies were edited in different ways`
        : `${first} and ${second} change ${subject} in different ways`,
    help: 'make the two edits the same, or undo one of them, and pull again',
  });
}

export function sharedEdit(output: string, subject: string, at: Problem['at'], users: readonly string[]): Problem {
  return {
    code: 'edit-shared',
    at,
    message: `the edit of ${output} changes ${subject}, which ${listOf(users, 50)} ${users.length > 1 ? 'use' : 'uses'} too`,
    help: 'run `promptc pull --shared` to change it for all of them',
  };
}

function isSameEdit(a: TextEdit, b: TextEdit): boolean {
  return a.at.start === b.at.start && a.at.end === b.at.end && a.text === b.text;
}

function textEditsOf(pulled: readonly Pulled[]): TextEdit[] {
  const bySource = new Map<string, { readonly edit: TextEdit; readonly path: string }[]>();
  for (const { path, texts } of pulled) {
    for (const edit of texts) {
      const earlier = bySource.get(edit.at.source.path) ?? [];
      bySource.set(edit.at.source.path, earlier);
      if (earlier.some((other) => isSameEdit(other.edit, edit))) continue;
      const clash = earlier.find(
        (other) => editsOverlap(other.edit, edit) || (other.path !== path && other.edit.at.start === edit.at.start),
      );
      if (clash) throw contradiction(clash.path, path, 'this text', edit.at);
      earlier.push({ edit, path });
    }
  }
  return [...bySource.values()].flat().map(({ edit }) => edit);
}

function manifestEditsOf(pulled: readonly Pulled[], manifest: SourceFile): TextEdit[] {
  const byPath = new Map<string, { readonly edit: SettingEdit; readonly path: string }>();
  for (const { path, settings } of pulled) {
    for (const edit of settings) {
      const other = byPath.get(JSON.stringify(edit.path));
      if (other && !isDeepStrictEqual(other.edit.value, edit.value))
        throw contradiction(other.path, path, `\`${edit.path.join('.')}\``, manifest.path);
      byPath.set(JSON.stringify(edit.path), { edit, path });
    }
  }
  const text = [...byPath.values()].reduce(
    (yaml, { edit: { path, value, before } }) =>
      value === undefined ? removeIn(yaml, path) : setIn(yaml, path, value, before),
    manifest.text,
  );
  return byPath.size ? editsToReach(manifest, text) : [];
}

/** The edits from several outputs as one list. An edit that several of them made counts once. */
export function combine(pulled: readonly Pulled[], manifest: SourceFile): TextEdit[] {
  return [...textEditsOf(pulled), ...manifestEditsOf(pulled, manifest)];
}
