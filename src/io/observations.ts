import type { Host } from '../base/files/host.js';
import { hashOf } from '../base/hash.js';
import { modeOf } from './atomic-write.js';
import { readOwnFile } from './disk-host.js';
import type { StateFolder } from './state-folder.js';

interface Answers {
  readonly list: ReturnType<Host['list']>;
  readonly link: string | undefined;
  readonly source: Uint8Array | undefined;
  /** A file that a build may have written. */
  readonly own: Buffer | 'folder' | undefined;
  readonly mode: number | undefined;
  /** A file in `.promptc/`, by its name. */
  readonly state: string | undefined;
}

type Question = keyof Answers;

export type Fingerprint = readonly [question: Question, path: string, answer: string];

function digestOf(answer: Answers[Question]): string {
  if (answer === undefined) return '';
  if (typeof answer === 'number') return String(answer);
  if (answer instanceof Uint8Array) return `#${hashOf(answer)}`;
  return hashOf(typeof answer === 'string' ? answer : JSON.stringify([...answer]));
}

/** All that one run learns from the disk. Each question is put to the disk once. */
export class Observations {
  readonly host: Host;
  readonly #readers: { readonly [Kind in Question]: (path: string) => Answers[Kind] };
  readonly #seen = new Map<string, { readonly question: Question; readonly path: string; answer: Answers[Question] }>();

  constructor(disk: Host, state: StateFolder) {
    this.#readers = {
      list: disk.list,
      link: disk.readLink,
      source: disk.read,
      own: (path) => readOwnFile(path, disk.folder),
      mode: modeOf,
      state: (name) => state.read(name),
    };
    this.host = {
      folder: disk.folder,
      root: disk.root,
      list: (path) => this.ask('list', path),
      readLink: (path) => this.ask('link', path),
      read: (path) => this.ask('source', path),
    };
  }

  ask<Kind extends Question>(question: Kind, path: string): Answers[Kind] {
    const seen = this.#seen.get(question + path);
    if (seen) return seen.answer as Answers[Kind];
    const answer = this.#readers[question](path);
    this.note(question, path, answer);
    return answer;
  }

  /** For what the run has written itself. */
  note<Kind extends Question>(question: Kind, path: string, answer: Answers[Kind]): void {
    this.#seen.set(question + path, { question, path, answer });
  }

  get fingerprints(): Fingerprint[] {
    return Array.from(this.#seen.values(), ({ question, path, answer }) => [question, path, digestOf(answer)]);
  }

  /** Whether an earlier run read every source that this one did, and found the same bytes. */
  hasSameSources(earlier: Observations): boolean {
    return [...this.#seen].every(([key, { question, answer }]) => {
      const before = earlier.#seen.get(key)?.answer;
      if (question !== 'source' || answer === before) return true;
      return answer instanceof Uint8Array && before instanceof Uint8Array && Buffer.compare(answer, before) === 0;
    });
  }

  /** Asks in the same order and stops at the first difference, so it reads nothing that a compile would not. */
  matches(fingerprints: readonly Fingerprint[]): boolean {
    return fingerprints.every(([question, path, digest]) => digestOf(this.ask(question, path)) === digest);
  }
}
