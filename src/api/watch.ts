import * as v from 'valibot';
import { InvalidOption, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { type Options, PROJECT_OPTIONS } from './context/options.js';
import { type OpenedProject, openProject } from './context/project.js';
import { failureOf } from './context/results.js';
import type { WatchSession } from './watch-session.js';

export interface WatchOptions extends Options {
  /** Called for the first build, and for each one after a change. If it throws, watching stops. */
  readonly onResult?: ((result: Result) => void) | undefined;
}

export interface Watcher {
  /** Stops watching, once a build under way has finished. */
  close(): Promise<void>;
}

/** Builds now, and again after every change, until it is closed. A failed build keeps the last good outputs. */
export async function watch(options: WatchOptions = {}): Promise<Watcher> {
  const onResult: ((result: Result) => unknown) | undefined = options?.onResult ?? undefined;
  let project: OpenedProject;
  try {
    project = openProject(
      parseOptions(options, { ...PROJECT_OPTIONS, onResult: v.optional(v.function('a function')) }),
    );
  } catch (error) {
    // With no callback to tell, wrong options can only be thrown.
    if (typeof onResult === 'function') onResult(failureOf(error));
    else if (error instanceof InvalidOption) throw error;
    return { close: async () => {} };
  }
  const sessions = await import('./watch-session.js');
  const starting: Promise<WatchSession> = sessions.WatchSession.start(project, (result) => {
    // An async callback fails later, and its error stays an unhandled rejection.
    void Promise.resolve(onResult?.(result)).catch(async (error: unknown) => {
      await (await starting).close();
      throw error;
    });
  });
  const session = await starting;
  return { close: () => session.close() };
}
