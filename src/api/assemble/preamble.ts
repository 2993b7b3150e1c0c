import { diffSection } from '../../assemble/diff-section.js';
import { filledTemplate, type TemplateText, unfilledTemplate } from '../../assemble/template-text.js';
import { withholdSecrets } from '../../assemble/withhold-secrets.js';
import { type Diagnostic, passes, type Report, usageError } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { ProblemList } from '../../base/problem-list.js';
import { readEnvironment } from '../../environment/read-environment.js';
import { isFolder } from '../../io/disk-host.js';
import { openFolder, readProjectText } from '../../io/project-files.js';
import { readDiff } from './git-diff.js';
import type { AssembleOptions } from './options.js';
import { findTemplate } from './templates.js';

const CONTEXT_FILES = ['.kimi/context.md', 'KimiContext.md'];

/** All that goes before the user's words. */
interface Preamble {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly pieces: readonly Buffer[];
}

export function openWorkFolder(workDir = '.'): FileSystem {
  if (!workDir.includes('\0') && isFolder(workDir)) return openFolder(workDir);
  const help = "give the project's folder as `--work-dir`";
  throw usageError(`there is no folder \`${workDir}\``, help);
}

async function readTemplate(files: FileSystem, options: AssembleOptions): Promise<TemplateText> {
  if (options.template === undefined) return { text: '', diagnostics: [] };
  const template = findTemplate(files, options.template);
  if (options.keepPlaceholders) return unfilledTemplate(template);
  const { values } = await readEnvironment(options);
  return filledTemplate(template, options.values ?? {}, { ...values, KIMI_MODEL: 'default' });
}

function readContext(files: FileSystem, report: Report): string {
  for (const path of CONTEXT_FILES) {
    const text = readProjectText(files, path, report);
    if (text !== undefined) return text;
  }
  return '';
}

export async function readPreamble(options: AssembleOptions): Promise<Preamble> {
  const files = openWorkFolder(options.workDir);
  const problems = new ProblemList();
  const template = await readTemplate(files, options);
  const pieces: Buffer[] = [Buffer.from(template.text), Buffer.from(readContext(files, problems.report))];
  if (options.diff)
    pieces.push(diffSection(withholdSecrets(readDiff(files.host.folder, problems.report), problems.report)));
  const diagnostics = [...template.diagnostics, ...problems.diagnostics()];
  return { ok: passes(diagnostics, options.strict), diagnostics, pieces };
}
