import { outlineOf } from '../../base/markdown/outline.js';
import { compareNaturally } from '../../base/order.js';
import { withoutSecrets } from '../../base/secrets.js';
import { indexAtOffset, positionAt } from '../../base/source-file.js';
import type { MappedText } from '../../compiler/model.js';
import { SourceMap } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { type Hunk, hunksOf } from '../hunks.js';
import type { Edit } from '../result.js';

export interface TextChange {
  readonly agent: string;
  readonly file: string;
  readonly before: string;
  /** Absent if it was removed. */
  readonly after: MappedText | undefined;
  readonly tokenDelta: number;
  /** What the lines describe, such as `flag role`. It is shown in place of a heading. */
  readonly subject?: string;
  /** The lines are no part of the prompt, so they cost no tokens. */
  readonly isSetting?: boolean;
}

/** Gathers changed lines under their source, so that an edit shared by many agents is one edit. */
export class EditList {
  readonly #count: CountTokens;
  readonly #edits = new Map<string, Edit & { readonly agents: string[] }>();
  readonly #hunks = new Map<string, readonly Hunk[]>();

  constructor(count: CountTokens) {
    this.#count = count;
  }

  add({ agent, file, subject, before, after, tokenDelta, isSetting }: TextChange): void {
    const text = after?.text ?? '';
    const hunks = this.#hunks.get(`${before}\0${text}`) ?? hunksOf(before, text);
    this.#hunks.set(`${before}\0${text}`, hunks);
    const index = new SourceMap(after?.segments ?? []);
    const headings = isSetting ? [] : outlineOf(text).headings;
    for (const hunk of hunks) {
      const start = Math.max(0, Math.min(hunk.offset, text.length - 1));
      const origin = text ? index.originOf({ start, end: start + 1 }) : isSetting && after?.segments[0]?.origin;
      const place = origin
        ? { file: origin.source.path, line: positionAt(origin.source, origin.start).line }
        : { file, line: 1 };
      // The words around a change may hold vars, which differ from agent to agent.
      const key = JSON.stringify([place, subject, hunk.words.filter(({ kind }) => kind !== 'same')]);
      // Deleted lines stood above the line that is now in their place.
      const within = hunk.after ? start : hunk.offset - 1;
      const heading = headings[indexAtOffset(headings, within, (each) => each.start)]?.content;
      const edit = this.#edits.get(key) ?? {
        ...place,
        ...(subject && { heading: subject }),
        ...(heading && { heading: withoutSecrets(text.slice(heading.start, heading.end)) }),
        tokenDelta: hunks.length === 1 || isSetting ? tokenDelta : this.#count(hunk.after) - this.#count(hunk.before),
        agents: [],
        words: hunk.words,
      };
      this.#edits.set(key, edit);
      if (edit.agents.at(-1) !== agent) edit.agents.push(agent);
    }
  }

  get edits(): Edit[] {
    return [...this.#edits.values()].sort((a, b) => compareNaturally(a.file, b.file) || a.line - b.line);
  }
}
