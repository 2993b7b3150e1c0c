/** `when` is a test on a value in the entry's own condition. */
type FixedEnd = 'gap' | 'logic' | 'when';

/** The text of a template, as far as it is written. */
export interface Draft {
  text: string;
  /** `text` with one letter in place of each value, so that trimming never depends on a value. */
  outline: string;
  /** How much of `text` came before the first gap, loop or test on a value. */
  fixed?: { readonly length: number; readonly endsAt: FixedEnd };
}

export function emptyDraft(): Draft {
  return { text: '', outline: '' };
}

export function append(draft: Draft, text: string, outline: string): void {
  draft.text += text;
  draft.outline += outline;
}

export function endFixedText(draft: Draft, endsAt: FixedEnd): void {
  draft.fixed ??= { length: draft.text.length, endsAt };
}

export function finalText({ text, outline }: Draft, trim?: boolean): string {
  if (!trim) return text;
  const first = outline.search(/[^ \t\n]/);
  if (first < 0) return '';
  let last = outline.length - 1;
  while (' \t\n'.includes(outline.charAt(last))) last--;
  const end = outline.indexOf('\n', last);
  return text.slice(outline.lastIndexOf('\n', first) + 1, text.length - (end < 0 ? 0 : outline.length - end));
}

/** The start of the final text that is the same for all values. Blank lines before a test may yet be trimmed. */
export function fixedText({ text, fixed }: Draft, trim?: boolean): string {
  const start = text.slice(0, fixed?.length);
  return finalText({ text: start, outline: fixed?.endsAt === 'gap' ? `${start}x` : start }, trim);
}
