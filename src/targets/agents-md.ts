import * as v from 'valibot';
import type { Problem } from '../base/diagnostic.js';
import type { Span } from '../base/source-file.js';
import { formatNumber } from '../base/wording.js';
import { type Field, parseBoolean } from '../base/yaml/field.js';
import { wholeNumber } from '../base/yaml/shapes.js';
import { generated, type TargetContext } from '../compiler/model.js';
import { runtimesSeenIn } from '../loading/index.js';
import { chainTo, parentOf } from '../loading/paths.js';
import { claudeCode } from '../loading/runtimes/claude-code.js';
import { CODEX_READS_BYTES } from '../loading/runtimes/codex.js';
import { Session } from '../loading/session.js';
import { rangesOf, reportUnsafeText } from './shared/checks.js';
import {
  reportCopilotImports,
  reportDroppedBlock,
  reportDroppedComments,
  reportGeminiImports,
} from './shared/context-hazards.js';
import { readerOf } from './shared/file-names.js';
import { described, pathOptions } from './shared/options.js';
import type { ImportedFile, RuntimeTarget } from './shared/reading.js';
import { repositoryAround } from './shared/repository.js';

/** The pattern of a block's marker. Its groups are `start` or `end`, and the block's name. */
export const MARKER = String.raw`<!-- promptc:(start|end)(?: ([\w.-]+))? -->`;

export function markerOf(edge: 'start' | 'end', name: string | true): string {
  return `<!-- promptc:${edge}${name === true ? '' : ` ${name}`} -->`;
}

const managedSchema = v.union(
  [
    v.boolean(),
    v.pipe(v.string(), v.regex(/^\w+(?:[.-]\w+)*$/, 'expected a name\nuse letters, digits and single `-` or `.`')),
  ],
  "expected the block's name, or true or false",
);

function blockOf(options: Field): string | true | undefined {
  const text = options.get('managed')?.text ?? 'false';
  return (parseBoolean(text) ?? text) || undefined;
}

function maxBytesOf(options: Field, path: string): number | undefined {
  return options.get('maxBytes')?.number ?? (readerOf(path) === 'any' ? CODEX_READS_BYTES : undefined);
}

export function tooManyBytes(path: string, bytes: number, maxBytes: number, at: Span): Problem {
  return {
    code: 'target-invalid',
    at,
    message: `${path} would be ${formatNumber(bytes)} bytes, and Codex cuts it at ${formatNumber(maxBytes)} with no sign`,
    help: "shorten it, or set `maxBytes` to match Codex's `project_doc_max_bytes`",
  };
}

/** Whether the project uses Claude Code, and it loads this file: by its name, through a link or by an import. */
function isReadByClaude(context: TargetContext): boolean {
  const { repository, path } = repositoryAround(context);
  if (!runtimesSeenIn(repository, chainTo(parentOf(path))).includes(claudeCode)) return false;
  const session = new Session(repository, '', [{ path, isFolder: false }]);
  claudeCode.load(session);
  return session.loaded.some(({ file }) => file.realPath === path);
}

function reportHazards(context: TargetContext): void {
  const reader = readerOf(context.path);
  if (reader === 'gemini') reportGeminiImports(context);
  else {
    if (reader !== 'claude') reportCopilotImports(context);
    const mayLoseText = /<!--|^---/.test(context.prompt.text);
    if (!mayLoseText || (reader !== 'claude' && !isReadByClaude(context))) return;
    // An `@name` that is no file does no harm, and `link-broken` reports one that was meant as a path.
    reportDroppedComments(context);
    if (!blockOf(context.options)) reportDroppedBlock(context);
  }
}

function neededMaxBytes({ file, text, builtPath, reader, warn }: ImportedFile): number | undefined {
  const bytes = Buffer.byteLength(text) + 1;
  if (readerOf(builtPath) !== 'any' || bytes <= CODEX_READS_BYTES) return undefined;
  warn(
    `${reader.pathOf(file)} is ${formatNumber(bytes)} bytes, and Codex reads only ${formatNumber(CODEX_READS_BYTES)} by default`,
    "`maxBytes` is raised so that it builds; shorten it, or raise Codex's limit too",
  );
  return Math.ceil(bytes / CODEX_READS_BYTES) * CODEX_READS_BYTES;
}

export const agentsMd: RuntimeTarget = {
  options: {
    ...pathOptions,
    managed: described(
      'The name of the one block of the file that promptc owns, or `true`. `path` may then be a glob.',
      { schema: managedSchema },
    ),
    maxBytes: described('The most bytes that the file may have. Default: 32,768 for AGENTS.md, where Codex cuts it.', {
      schema: wholeNumber(1),
    }),
  },
  comments: ['html'],
  defaultPath: () => 'AGENTS.md',
  managed(options, path) {
    const name = blockOf(options);
    return name ? { name, maxBytes: maxBytesOf(options, path) } : undefined;
  },
  reading: {
    kind: 'instructions',
    place: /(?:AGENTS(?:\.override)?|CLAUDE(?:\.local)?|GEMINI|\.github\/copilot-instructions)\.md/,
    addedOptions: { maxBytes: neededMaxBytes },
  },
  write(context) {
    const { prompt, options, path, banner, report } = context;
    reportHazards(context);
    const bytes = Buffer.byteLength((banner ? `<!-- ${banner} -->\n\n` : '') + prompt.text);
    const maxBytes = maxBytesOf(options, path) ?? bytes;
    if (bytes > maxBytes) report(tooManyBytes(path, bytes, maxBytes, options.keyAt));
    if (!blockOf(options)) return [prompt.segments];

    reportUnsafeText(context, rangesOf(prompt.text, new RegExp(MARKER, 'g')), {
      severity: 'error',
      effect: (marker) => `\`${marker}\` cannot stand inside the managed block`,
      help: 'reword it, or set `managed: false`',
    });
    const endsMidLine = prompt.text !== '' && !prompt.text.endsWith('\n');
    return [endsMidLine ? [...prompt.segments, generated('\n', options.keyAt)] : prompt.segments];
  },
};
