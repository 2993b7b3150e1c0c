const QUIET_MS = 1000;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[2K';

/** One line on a terminal, shown only once the work has taken a second. */
export class Progress {
  #startedAt: number | undefined;
  #drawnAt = 0;

  /** The compiler never yields, so it calls this as it goes, in place of a timer. */
  readonly update = (activity: string): void => {
    const now = Date.now();
    this.#startedAt ??= now;
    if (now - this.#startedAt < QUIET_MS || now - this.#drawnAt < REDRAW_MS) return;
    if (!process.stderr.isTTY) return;
    this.#drawnAt = now;
    process.stderr.write(`${ERASE_LINE}${activity.slice(0, 60)}… ${((now - this.#startedAt) / 1000).toFixed(1)} s`);
  };

  clear(): void {
    if (this.#drawnAt) process.stderr.write(ERASE_LINE);
    this.#startedAt = undefined;
    this.#drawnAt = 0;
  }
}
