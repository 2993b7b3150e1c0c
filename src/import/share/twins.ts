// Finds the agent files that may be copies of each other: those of one project that have the same name, or the same text.
import { groupBy } from '../../base/collections.js';
import type { FilePlace } from '../../compiler/model.js';
import { findFrontmatter } from '../../compiler/syntax.js';
import { filePlaceOf } from '../../targets/detect.js';
import { SKILL_FILE } from '../../targets/shared/file-names.js';

/** An agent file of the repository. */
export interface Candidate extends FilePlace {
  /** From `root`. */
  readonly path: string;
  readonly target: string;
  readonly isInstructions: boolean;
  /** What it has in common with the files of its kind: its path from `home`, with `*` for its name. */
  readonly pattern: string;
  /** Its text, without frontmatter. */
  readonly body: string;
  /** Whether it is Markdown, as a source must be. */
  readonly canBeSource: boolean;
}

/** Two short texts can be the same by chance. */
const SHORTEST_COPY = 120;

export function bodyOf(text: string): string {
  const bodyStart = findFrontmatter(text)?.bodyStart;
  return text.slice(typeof bodyStart === 'number' ? bodyStart : 0).trim();
}

export function candidateAt(
  path: string,
  file: Pick<Candidate, 'target' | 'isInstructions' | 'body' | 'canBeSource'>,
): Candidate {
  const place = filePlaceOf(path);
  const own = path.slice(place.home.length);
  const start = Math.max(own.lastIndexOf(`/${place.name}.`), own.lastIndexOf(`/${place.name}/${SKILL_FILE}`)) + 1;
  const pattern =
    file.isInstructions || start < 1 ? own : `${own.slice(0, start)}*${own.slice(start + place.name.length)}`;
  return { ...place, ...file, path, pattern };
}

/** The files of one kind in one place. Files such as AGENTS.md are of one kind in every folder. */
export function placeKeyOf({ home, pattern, isInstructions }: Candidate): string {
  return isInstructions ? `**/${pattern}` : home + pattern;
}

export function nameKeyOf({ home, name, isInstructions }: Candidate): string {
  return `${home}\0${isInstructions ? '' : name}`;
}

function isReadByRuntime({ pattern, isInstructions }: Candidate): boolean {
  return isInstructions || pattern.startsWith('.');
}

/** Each file's twins. A file that only imports another has no text to share. */
export function twinsAmong(candidates: readonly Candidate[]): Map<Candidate, Candidate[]> {
  const files = candidates.filter(({ body }) => body && !/^@\S+$/.test(body));
  const bodyKeyOf = ({ home, body, path }: Candidate): string =>
    body.length < SHORTEST_COPY ? path : `${home}\0${body}`;
  const [byName, byBody] = [groupBy(files, nameKeyOf), groupBy(files, bodyKeyOf)];
  return new Map(
    files.map((file) => {
      const alike = new Set([...(byName.get(nameKeyOf(file)) ?? []), ...(byBody.get(bodyKeyOf(file)) ?? [])]);
      const isTwin = (other: Candidate): boolean =>
        placeKeyOf(other) !== placeKeyOf(file) && (isReadByRuntime(file) || isReadByRuntime(other));
      return [file, [...alike].filter(isTwin)];
    }),
  );
}
