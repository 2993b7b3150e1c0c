import { posix } from 'node:path';
import type { Problem } from '../base/diagnostic.js';
import { codeTest } from '../base/markdown/code.js';
import { outlineOf } from '../base/markdown/outline.js';
import type { Span } from '../base/source-file.js';
import { formatNumber } from '../base/wording.js';
import type { Field } from '../base/yaml/field.js';
import { wholeNumber, yesOrNo } from '../base/yaml/shapes.js';
import { generated, type TargetContext } from '../compiler/index.js';
import { rangesOf, reportUnsafeText } from './shared/checks.js';
import { pathOptions } from './shared/options.js';
import type { ImportedFile, RuntimeTarget } from './shared/reading.js';

export const BLOCK_START = '<!-- promptc:start -->';
export const BLOCK_END = '<!-- promptc:end -->';

const CODEX_READS_BYTES = 32_768;

function isForClaude(path: string): boolean {
  return /^CLAUDE(?:\.local)?\.md$/i.test(posix.basename(path));
}

function maxBytesOf(options: Field, path: string): number | undefined {
  return options.get('maxBytes')?.number ?? (isForClaude(path) ? undefined : CODEX_READS_BYTES);
}

export function tooManyBytes(path: string, bytes: number, maxBytes: number, at: Span): Problem {
  return {
    code: 'target-invalid',
    at,
    message: `${path} would be ${formatNumber(bytes)} bytes, and Codex cuts it at ${formatNumber(maxBytes)} with no sign`,
    help: "shorten it, or set `maxBytes` to match Codex's `project_doc_max_bytes`",
  };
}

/** An import of a file that is there is taken to be meant. Claude Code resolves it from the importing file. */
function isProjectFile(imported: string, { path, exists }: TargetContext): boolean {
  return !/^~?\//.test(imported) && exists(posix.join(posix.dirname(path), imported));
}

function checkForClaude(context: TargetContext): void {
  const { text } = context.prompt;
  const isCode = codeTest(text, outlineOf(text));
  const inProse = (pattern: RegExp): ReturnType<typeof rangesOf> =>
    rangesOf(text, pattern).filter(({ start }) => !isCode(start));
  const imports = inProse(/(?<!\S)@(?:\.{0,2}\/|~\/|\w)\S*/g);
  const doubtful = imports.filter(({ start, end }) => !isProjectFile(text.slice(start + 1, end), context));
  reportUnsafeText(context, doubtful, {
    severity: 'warning',
    effect: (path) => `in CLAUDE.md, \`${path}\` imports the file of that name`,
    help: 'put it in backticks, unless that is what you want',
  });
  reportUnsafeText(context, inProse(/(?<=^ {0,3})<!--/gm), {
    severity: 'warning',
    effect: () => 'Claude Code drops this comment from CLAUDE.md',
    help: 'make it plain text, or a `<!-- promptc: … -->` note if it is not for the model',
  });
}

function neededMaxBytes({ file, text, builtPath, reader, warn }: ImportedFile): number | undefined {
  const bytes = Buffer.byteLength(text) + 1;
  if (isForClaude(builtPath) || bytes <= CODEX_READS_BYTES) return undefined;
  warn(
    `${reader.pathOf(file)} is ${formatNumber(bytes)} bytes, and Codex reads only ${formatNumber(CODEX_READS_BYTES)} by default`,
    "`maxBytes` is raised so that it builds; shorten it, or raise Codex's limit too",
  );
  return Math.ceil(bytes / CODEX_READS_BYTES) * CODEX_READS_BYTES;
}

export const agentsMd: RuntimeTarget = {
  options: { ...pathOptions, managed: { schema: yesOrNo }, maxBytes: { schema: wholeNumber(1) } },
  defaultPath: () => 'AGENTS.md',
  managed: (options, path) => (options.get('managed')?.boolean ? { maxBytes: maxBytesOf(options, path) } : undefined),
  reading: {
    kind: 'instructions',
    place: /(?:AGENTS(?:\.override)?|CLAUDE(?:\.local)?)\.md/,
    addedOptions: { maxBytes: neededMaxBytes },
  },
  write(context) {
    const { prompt, options, path, report } = context;
    if (isForClaude(path)) checkForClaude(context);
    const bytes = Buffer.byteLength(prompt.text);
    const maxBytes = maxBytesOf(options, path) ?? bytes;
    if (bytes > maxBytes) report(tooManyBytes(path, bytes, maxBytes, options.keyAt));
    if (!options.get('managed')?.boolean) return [prompt.segments];

    reportUnsafeText(context, rangesOf(prompt.text, new RegExp(`${BLOCK_START}|${BLOCK_END}`, 'g')), {
      severity: 'error',
      effect: (marker) => `\`${marker}\` cannot stand inside the managed block`,
      help: 'reword it, or set `managed: false`',
    });
    const endsMidLine = prompt.text !== '' && !prompt.text.endsWith('\n');
    return [endsMidLine ? [...prompt.segments, generated('\n', options.keyAt)] : prompt.segments];
  },
};
