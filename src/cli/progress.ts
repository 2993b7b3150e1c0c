import { isTerminal, STDERR, write } from './streams.js';

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[2K';

/** One line on a terminal, shown only once the work has taken a second. */
export class Progress {
  #startedAt: number | undefined;
  #drawnAt = 0;
  #isTerminal: boolean | undefined;

  /** The compiler never yields, so it calls this as it goes, in place of a timer. */
  readonly update = (activity: string): void => {
    const now = Date.now();
    this.#startedAt ??= now;
    if (now - this.#startedAt < QUIET_MS || now - this.#drawnAt < REDRAW_MS) return;
    this.#isTerminal ??= isTerminal(STDERR);
    if (!this.#isTerminal) return;
    this.#drawnAt = now;
    write(STDERR, `${ERASE_LINE}${activity.slice(0, 60)}… ${((now - this.#startedAt) / 1000).toFixed(1)} s`);
  };

  clear(): void {
    if (this.#drawnAt) write(STDERR, ERASE_LINE);
    this.#startedAt = undefined;
    this.#drawnAt = 0;
  }
}
