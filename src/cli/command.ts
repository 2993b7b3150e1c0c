import type { Arguments } from './parsed-arguments.js';
import type { Terminal } from './terminal.js';

export interface Flag {
  readonly help: string;
  /** What its value is called in the help. Without one, it is a switch. */
  readonly value?: string;
  readonly short?: string;
  /** Its value may be left out, and is taken only if it is a number. */
  readonly takesOptionalNumber?: boolean;
}

/** Returns the exit code. */
export type Run = (args: Arguments, terminal: Terminal) => Promise<number>;

/** The help lists a command under the job that it serves. */
export type Job = 'application' | 'repository' | 'both' | 'other';

export interface Command {
  readonly job: Job;
  /** The positional arguments, as the help shows them. */
  readonly operands: string;
  readonly summary: string;
  readonly flags: Readonly<Record<string, Flag>>;
  /** Each command is loaded on demand, so that none pays for another's imports. */
  load(): Promise<{ readonly run: Run }>;
}
