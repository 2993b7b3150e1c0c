import type { CompletionItem } from 'vscode-languageserver';
import { leadingBlock } from '../../base/markdown/frontmatter.js';
import { type Cursor, rangeOfSpan } from '../positions.js';
import type { OpenProject } from '../workspace/open-project.js';
import type { Session } from '../workspace/session.js';
import type { Offer } from './candidates.js';
import { offerInText } from './in-text.js';
import { offerInRuntimeSettings, offerInYaml } from './in-yaml.js';

export const TRIGGER_CHARACTERS: string[] = ['{', '<', '%', ':', '/', '.', '"', '`', '[', '|', ' '];

function offerIn(project: OpenProject, cursor: Cursor): Offer | undefined {
  const { view } = project;
  const { realPath, source, offset } = cursor;
  if (project.realPathOf(project.manifestPath) === realPath) {
    const isInPlaceholder = /\{\{\s*\w*$/.test(source.text.slice(Math.max(0, offset - 100), offset));
    return view && isInPlaceholder ? offerInText(cursor, '', view) : offerInYaml(source.text, offset, false, view);
  }
  const name = view?.nameOf(realPath);
  if (!view || name === undefined) return undefined;
  // A key that is half typed can make the block look like prose, so the markers alone decide.
  const yaml = view.isTemplate(realPath) ? undefined : leadingBlock(source.text)?.yaml;
  if (!yaml || offset < yaml.start || offset >= yaml.end) return offerInText(cursor, name, view);
  const padded = '\n'.repeat(yaml.start) + source.text.slice(yaml.start, yaml.end);
  const owner = view.manifest.agents.find((agent) => agent.source && view.find(agent.source.path.value)?.name === name);
  return owner ? offerInRuntimeSettings(padded, offset, owner, view) : offerInYaml(padded, offset, true, view);
}

export function completionsAt(cursor: Cursor, { projects }: Session): CompletionItem[] {
  const items = new Map<string, CompletionItem>();
  for (const offer of projects.flatMap((project) => offerIn(project, cursor) ?? [])) {
    const range = rangeOfSpan({ source: cursor.source, start: offer.start, end: offer.end });
    for (const { text, ...candidate } of offer.candidates) {
      if (items.has(candidate.label)) continue;
      const sortText = String(items.size).padStart(5, '0');
      items.set(candidate.label, { ...candidate, sortText, textEdit: { range, newText: text ?? candidate.label } });
    }
  }
  return [...items.values()];
}
