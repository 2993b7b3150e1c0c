import { join } from 'node:path';
import type { CompletionItem } from 'vscode-languageserver';
import { leadingBlock } from '../../base/markdown/frontmatter.js';
import { runtimeByPath } from '../../targets/detect.js';
import { type Cursor, rangeOfSpan } from '../positions.js';
import type { OpenProject } from '../workspace/open-project.js';
import type { Session } from '../workspace/session.js';
import type { Offer } from './candidates.js';
import { offerInText } from './in-text.js';
import { offerInRuntimeSettings, offerInYaml } from './in-yaml.js';

export const TRIGGER_CHARACTERS: string[] = ['{', '<', '%', ':', '/', '.', '"', '`', '[', '|', ' '];

/** With blank lines in front, so that offsets count in the file. A half-typed key can look like prose, so the markers alone decide. */
function frontmatterAround({ source: { text }, offset }: Cursor): string | undefined {
  const yaml = leadingBlock(text)?.yaml;
  return yaml && yaml.start <= offset && offset < yaml.end
    ? '\n'.repeat(yaml.start) + text.slice(yaml.start, yaml.end)
    : undefined;
}

function offerIn(project: OpenProject, cursor: Cursor): Offer | undefined {
  const { view } = project;
  const { realPath, source, offset } = cursor;
  if (project.realPathOf(project.manifestPath) === realPath) {
    const isInPlaceholder = /\{\{\s*\w*$/.test(source.text.slice(Math.max(0, offset - 100), offset));
    return view && isInPlaceholder ? offerInText(cursor, '', view) : offerInYaml(source.text, offset, false, view);
  }
  const name = view?.nameOf(realPath);
  if (!view || name === undefined) return undefined;
  const padded = view.isTemplate(realPath) ? undefined : frontmatterAround(cursor);
  if (padded === undefined) return offerInText(cursor, name, view);
  const owner = view.manifest.agents.find((agent) => agent.source && view.find(agent.source.path.value)?.name === name);
  const target = owner && (runtimeByPath(realPath)?.target ?? owner.targets[0]?.name);
  return target ? offerInRuntimeSettings(padded, offset, target, view) : offerInYaml(padded, offset, true, view);
}

/** In a file that a runtime reads where it is. Claude Code gives its skills the settings of its commands too. */
function offersInLoneFile(cursor: Cursor, { projects }: Session): Offer[] {
  const { realPath, offset } = cursor;
  const padded = projects.some((project) => project.has(realPath)) ? undefined : frontmatterAround(cursor);
  const target = padded && runtimeByPath(realPath)?.target;
  if (!target) return [];
  const isClaudeSkill = target === 'skill' && realPath.includes(join('.claude', 'skills'));
  return [target, ...(isClaudeSkill ? ['claude-command'] : [])].flatMap(
    (each) => offerInRuntimeSettings(padded, offset, each, undefined) ?? [],
  );
}

export function completionsAt(cursor: Cursor, session: Session): CompletionItem[] {
  const inProjects = session.projects.flatMap((project) => offerIn(project, cursor) ?? []);
  const items = new Map<string, CompletionItem>();
  for (const offer of [...inProjects, ...offersInLoneFile(cursor, session)]) {
    const range = rangeOfSpan({ source: cursor.source, start: offer.start, end: offer.end });
    for (const { text, ...candidate } of offer.candidates) {
      if (items.has(candidate.label)) continue;
      const sortText = String(items.size).padStart(5, '0');
      items.set(candidate.label, { ...candidate, sortText, textEdit: { range, newText: text ?? candidate.label } });
    }
  }
  return [...items.values()];
}
