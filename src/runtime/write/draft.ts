/** `when` is a test on a value in the entry's own condition. */
type FixedEnd = 'gap' | 'logic' | 'when';

/** The text of a template, as far as it is written. */
export class Draft {
  text = '';
  /** Where the first thing that is not blank starts, or -1. A value never is blank, so trimming never depends on one. */
  start = -1;
  /** Where the last one ends. */
  end = 0;
  /** How much of `text` came before the first gap, loop or test on a value. */
  fixed: { readonly length: number; readonly end: number; readonly endsAt: FixedEnd } | undefined;

  /** Adds text whose part from `start` to `end` is not blank. */
  addFilled(text: string, start: number, end: number): void {
    if (this.start < 0) this.start = this.text.length + start;
    this.end = this.text.length + end;
    this.text += text;
  }

  endFixedText(endsAt: FixedEnd): void {
    this.fixed ??= { length: this.text.length, end: this.end, endsAt };
  }

  #trimmed(text: string, end: number): string {
    const lineEnd = text.indexOf('\n', end);
    const lineStart = this.start && text.lastIndexOf('\n', this.start - 1) + 1;
    return text.slice(lineStart, lineEnd < 0 ? text.length : lineEnd);
  }

  finalText(trim?: boolean): string {
    if (!trim) return this.text;
    return this.start < 0 ? '' : this.#trimmed(this.text, this.end);
  }

  /** The start of the final text that is the same for all values. Blank lines before a test may yet be trimmed. */
  fixedText(trim?: boolean): string {
    const { length = 0, end = 0, endsAt } = this.fixed ?? {};
    const text = this.text.slice(0, length);
    if (!trim) return text;
    if (endsAt === 'gap') return this.#trimmed(text, length);
    return end ? this.#trimmed(text, end) : '';
  }
}
