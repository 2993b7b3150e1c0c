import { resolve } from 'node:path';
import type { ProjectOptions } from '../api/context/project.js';
import { isFatal } from '../base/codes.js';
import { relativePath } from '../base/files/paths.js';
import { findManifest } from '../io/manifest/find.js';
import { workTreeOf } from '../io/work-tree.js';
import { formatBackups } from '../report/backups.js';
import { describeEdited, formatChanges } from '../report/changes.js';
import { printable, type Style, styleWith } from '../report/style.js';
import type { Result } from '../snapshot/result.js';
import type { Arguments } from './parsed-arguments.js';
import { Progress } from './progress.js';

export const FORMATS = ['pretty', 'json', 'github', 'markdown'] as const;

export type Format = (typeof FORMATS)[number];

export interface Presentation {
  /** The last line when all went well. */
  readonly summary?: string;
  /** Shows the summary although there were errors. */
  readonly isPartlyDone?: boolean;
  /** The command's main output, such as a rendered prompt. It has stdout to itself, and `--quiet` keeps it. */
  readonly payload?: ((style: Style) => string | Uint8Array) | undefined;
  /** More fields for the JSON object. */
  readonly fields?: object;
  readonly annotatesEdits?: boolean;
  /** The command compares nothing, so Markdown would have nothing to say. */
  readonly hasNoReport?: boolean;
}

function exitCodeOf({ ok, diagnostics }: Pick<Result, 'ok' | 'diagnostics'>): number {
  if (ok) return 0;
  return diagnostics.some(({ code }) => isFatal(code)) ? 2 : 1;
}

function hasColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && stream.isTTY === true;
}

/** Prints results in the chosen format: results to stdout, pretty diagnostics to stderr. */
export class Terminal {
  format: Format;
  isQuiet = false;
  readonly progress = new Progress();
  /** What the paths in results are relative to. */
  folder = '.';

  constructor(format: Format) {
    this.format = format;
  }

  /** The common flags as the library's options. It also finds the manifest, and refuses if there is none. */
  projectOptions(args: Arguments, agents: readonly string[]): ProjectOptions {
    const { folder, name } = findManifest(args.text('config'));
    this.folder = folder;
    return {
      config: resolve(folder, name),
      agents,
      strict: args.has('strict'),
      cache: !args.has('no-cache'),
      onProgress: this.progress.update,
    };
  }

  #pathFrom(base: string): Style['pathOf'] {
    return (path) => relativePath(base, resolve(this.folder, path));
  }

  style(stream: NodeJS.WriteStream = process.stdout): Style {
    return styleWith(hasColor(stream), this.#pathFrom(process.cwd()));
  }

  /** A line about the run itself, which is no part of its result. */
  note(message: string): void {
    process.stderr.write(`${printable(message)}\n`);
  }

  /** Returns the exit code. */
  async show(result: Result, presentation: Presentation = {}): Promise<number> {
    this.progress.clear();
    const fromRepository = (): Style['pathOf'] => this.#pathFrom(workTreeOf(resolve(this.folder)) ?? process.cwd());
    const hasPayload = 'payload' in presentation;
    if (this.format === 'json') {
      process.stdout.write(`${JSON.stringify({ ...result, ...presentation.fields })}\n`);
    } else if (this.format === 'markdown' && !hasPayload && !presentation.hasNoReport) {
      process.stdout.write((await import('../report/markdown.js')).formatMarkdown(result, fromRepository()));
    } else {
      if (this.format === 'github') {
        const annotated = { diagnostics: result.diagnostics, edits: presentation.annotatesEdits ? result.edits : [] };
        (hasPayload ? process.stderr : process.stdout).write(
          (await import('../report/github.js')).formatAnnotations(annotated, fromRepository()),
        );
      }
      await this.#showPretty(result, presentation);
    }
    return exitCodeOf(result);
  }

  async #showPretty(result: Result, { summary, payload, isPartlyDone }: Presentation): Promise<void> {
    const { ok, diagnostics, removed, backups } = result;
    const style = this.style();
    if (result.fixed?.length && !this.isQuiet)
      process.stdout.write((await import('../report/diagnostics.js')).formatFixed(result.fixed, style));
    if (payload) process.stdout.write(payload(style));
    else if (!this.isQuiet) process.stdout.write(formatChanges(result, style));
    const shown = (path: string): string => printable(style.pathOf(path));
    if (!this.isQuiet) process.stdout.write(removed.map((path) => `Removed ${shown(path)}\n`).join(''));
    if (!this.isQuiet) process.stdout.write(describeEdited(result.edited ?? [], style));
    process.stdout.write(formatBackups(backups, style));

    if (diagnostics.length) {
      const { formatDiagnostics, countDiagnostics } = await import('../report/diagnostics.js');
      const errorStyle = this.style(process.stderr);
      const verdict = ok ? '' : `${errorStyle.colors.red('Failed')} with ${countDiagnostics(diagnostics)}.\n`;
      process.stderr.write(formatDiagnostics(diagnostics, errorStyle) + (exitCodeOf(result) === 2 ? '' : verdict));
    }
    if ((ok || isPartlyDone) && summary && !this.isQuiet) process.stdout.write(`${summary}\n`);
  }
}
