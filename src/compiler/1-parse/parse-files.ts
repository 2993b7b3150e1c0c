import { posix, resolve } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import { isInside } from '../../base/files/paths.js';
import type { SourceFile } from '../../base/source-file.js';
import { DEFAULT_JINJA, type JinjaSettings } from '../language/lex.js';
import type { FragmentFile, SourceRef } from '../model/fragment.js';
import type { Manifest } from '../model/manifest.js';
import { type ParseSettings, parseFragment } from './fragment/parse.js';
import { JINJA_FILE } from './fragment/scan-jinja.js';
import { BYTES, type CompileQuery, type CompileRun, GIVEN_MANIFEST, trackedFiles } from './inputs.js';
import { readManifest } from './manifest/read-manifest.js';

type FileRef = FragmentFile['ref'];

/** A query's key has to be equal in every run, which an object is not. */
export function keyOf(name: string, path: string, realPath: string): string {
  return `${name}\0${path}\0${realPath}`;
}

function refOf(key: string): FileRef {
  const [name = '', path = '', realPath = ''] = key.split('\0');
  return { name, path, realPath };
}

/** Null if the file is gone, and undefined if it is not text, which is reported. */
export const SOURCE_TEXT: CompileQuery<string, SourceFile | null | undefined> = {
  compute(key, run, report) {
    const { path, realPath } = refOf(key);
    const bytes = run.ask(BYTES, realPath);
    return bytes ? decodeSource(path, bytes, report) : null;
  },
  isSame: (old, now) => Boolean(old && old.text === now?.text),
};

const AGENT_SOURCES: CompileQuery<'', ReadonlyMap<string, readonly string[]>> = {
  compute(_key, run) {
    const literal = new Map<string, readonly string[]>();
    for (const { source } of run.ask(WRITTEN_MANIFEST, '')?.agents ?? []) {
      const name = source && posix.normalize(source.path.value.normalize('NFC'));
      if (source && name) literal.set(name, [...(literal.get(name) ?? []), ...source.literal]);
    }
    return literal;
  },
};

const PARSE_SETTINGS: CompileQuery<string, ParseSettings> = {
  compute: (name, run) => ({
    literalTexts: run.ask(AGENT_SOURCES, '').get(name),
    logic: run.ask(WRITTEN_MANIFEST, '')?.logic,
  }),
  isSame: (old, now) => JSON.stringify(old) === JSON.stringify(now),
};

const JINJA_SETTINGS: CompileQuery<'', JinjaSettings> = {
  compute: (_key, run) => run.ask(WRITTEN_MANIFEST, '')?.jinja ?? DEFAULT_JINJA,
  isSame: (old, now) => JSON.stringify(old) === JSON.stringify(now),
};

/** The key for a file that a template includes. Jinja reads it as a template too, whatever its name. */
export function asTemplate({ key, name }: Pick<SourceRef, 'key' | 'name'>): string {
  return JINJA_FILE.test(name) ? key : `${key}\0template`;
}

/** The key for the source of a mirror, whose text is only text. */
export function asMirrored({ key }: Pick<SourceRef, 'key'>): string {
  return `${key}\0mirror`;
}

/** All syntax starts with the empty text. */
const ONLY_TEXT: ParseSettings = { literalTexts: [''] };

export const FRAGMENT_FILE: CompileQuery<string, FragmentFile | null | undefined> = {
  compute(key, run, report) {
    const source = run.ask(SOURCE_TEXT, key, report);
    const ref = refOf(key);
    if (key.endsWith('\0mirror')) return source && { ref, fragment: parseFragment(source, run.ask, ONLY_TEXT) };
    const isTemplate = JINJA_FILE.test(ref.name) || key.endsWith('\0template');
    const settings = isTemplate ? { jinja: run.ask(JINJA_SETTINGS, '') } : run.ask(PARSE_SETTINGS, ref.name);
    return source && { ref, fragment: parseFragment(source, run.ask, settings) };
  },
};

/** Before its mirrors are made agents. */
export const WRITTEN_MANIFEST: CompileQuery<'', Manifest | undefined> = {
  compute(_key, run, report) {
    const name = run.ask(GIVEN_MANIFEST, '');
    if (typeof name !== 'string') return name;
    const files = trackedFiles(run);
    const realPath = files.realPath(resolve(files.host.folder, name));
    if (realPath && !isInside(files.host.root, realPath)) {
      const message = `${name} is a link that leads out of the project`;
      report({ code: 'path-outside', at: name, message, help: 'pass its real path to `--config`' });
      return undefined;
    }
    const source = realPath ? run.ask(SOURCE_TEXT, keyOf(name, name, realPath), report) : null;
    if (source === null)
      report({
        code: 'manifest-missing',
        message: `there is no ${name}`,
        help: 'run `promptc init` to start a project',
      });
    return source ? readManifest(source, run, report) : undefined;
  },
};

/** The fragments that the run has needed so far. */
export function parsedFiles(run: CompileRun): FragmentFile[] {
  return run.resultsOf(FRAGMENT_FILE).flatMap((file) => file ?? []);
}
