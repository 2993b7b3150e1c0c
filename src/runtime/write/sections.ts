import type { Template } from '../format.js';
import type { Attempt } from './attempt.js';
import { write } from './write.js';

/** Joins the sections that are on. */
export function writeSections(attempt: Attempt): { readonly text: string; readonly fixedPrefix: string } {
  const { sections, separator, ending } = attempt.inputs.agent;
  let text: string | undefined;
  let beforeValues: string | undefined;
  let beforeBreak: string | undefined;
  let title: Template | undefined;
  const joined = (next: string): string => (text === undefined ? next : text + separator + next);
  for (const section of sections) {
    const { trim } = section;
    const { draft, isOn } = write(attempt, section, section.text);
    if (!section.sharesTitle) title = undefined;
    if (isOn) title ??= section.title;
    if ((draft.fixed || title) && beforeValues === undefined) {
      const start = title ? '' : draft.fixedText(trim);
      // The separator is fixed only if no value can take the section away.
      const endsAt = title ? 'when' : draft.fixed?.endsAt;
      const staysForAllValues = start !== '' || endsAt === 'gap' || (endsAt === 'logic' && !trim);
      beforeValues = staysForAllValues ? joined(start) : (text ?? '');
    }
    if (!title) {
      if (isOn && (!trim || draft.start >= 0)) text = joined(attempt.take(draft, trim));
    } else if (/[^ \t\n]/.test(draft.text)) {
      text = joined(attempt.take(write(attempt, {}, title).draft) + attempt.take(draft, trim));
      title = undefined;
    }
    if (section.cacheBreak) beforeBreak = text ?? '';
  }
  text = text === undefined ? '' : text + ending;
  return { text, fixedPrefix: beforeBreak ?? beforeValues ?? text };
}
