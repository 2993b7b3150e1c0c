import { remembered } from '../collections.js';
import type { Host } from './host.js';

/** What a host is asked, and what it answers. */
export interface HostAnswers {
  readonly list: ReturnType<Host['list']>;
  readonly link: string | undefined;
  readonly source: Uint8Array | undefined;
  readonly ignored: ReadonlySet<string>;
  readonly unmerged: ReadonlySet<string>;
}

type Readers<Answers> = { readonly [Question in keyof Answers]: (path: string) => Answers[Question] };

export function readersOf(host: Host): Readers<HostAnswers> {
  return {
    list: (path) => host.list(path),
    link: (path) => host.readLink(path),
    source: (path) => host.read(path),
    ignored: (path) => host.ignoredIn(path),
    unmerged: (path) => host.unmergedIn(path),
  };
}

interface Observation<Answers> {
  readonly question: keyof Answers;
  readonly path: string;
  readonly answer: Answers[keyof Answers];
}

/**
 * All that one run learns from the disk, in order. Each question is put to the disk once. A build's inputs, the folders
 * that a watcher watches and the fingerprints of a saved result all come from here.
 */
export class Observations<Answers extends object> {
  readonly #readers: Readers<Answers>;
  readonly #seen = new Map<string, Observation<Answers>>();
  readonly #paths = new Map<keyof Answers, Set<string>>();

  constructor(readers: Readers<Answers>) {
    this.#readers = readers;
  }

  ask<Question extends keyof Answers & string>(question: Question, path: string): Answers[Question] {
    const key = question + path;
    const seen = this.#seen.get(key);
    if (seen) return seen.answer as Answers[Question];
    // The path counts before it is read, so that a file that cannot be read is still watched.
    this.pathsOf(question).add(path);
    const answer = this.#readers[question](path);
    this.#seen.set(key, { question, path, answer });
    return answer;
  }

  /** For what the run has written itself. */
  note<Question extends keyof Answers & string>(question: Question, path: string, answer: Answers[Question]): void {
    this.pathsOf(question).add(path);
    this.#seen.set(question + path, { question, path, answer });
  }

  /** The paths that the question was asked about. The set grows as the run goes on. */
  pathsOf(question: keyof Answers): Set<string> {
    return remembered(this.#paths, question, () => new Set());
  }

  get all(): Observation<Answers>[] {
    return [...this.#seen.values()];
  }
}
