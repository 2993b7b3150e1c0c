import type { Report } from '../../base/diagnostic.js';
import type { Located, Span } from '../../base/source-file.js';
import type { Fragment } from '../1-parse/fragment/parse.js';
import type { SourceRef } from './source-tree.js';
import type { Sources } from './sources.js';

/** A question that was put to the sources, and its answer. It is plain data, so it keeps no earlier run alive. */
export type Lookup =
  | { readonly kind: 'file' | 'matches'; readonly path: Located<string>; readonly refs: readonly SourceRef[] }
  | { readonly kind: 'text'; readonly ref: SourceRef; readonly at: Span; readonly text: string | undefined }
  | { readonly kind: 'fragment'; readonly ref: SourceRef; readonly at: Span; readonly fragment: Fragment | undefined };

function isSameRef(a: SourceRef | undefined, b: SourceRef | undefined): boolean {
  return a?.path === b?.path && a?.realPath === b?.realPath;
}

function hasSameAnswer(lookup: Lookup, sources: Sources, report: Report): boolean {
  if (lookup.kind === 'text') return sources.text(lookup.ref, lookup.at, report)?.text === lookup.text;
  if (lookup.kind === 'fragment') return sources.fragment(lookup.ref, lookup.at, report) === lookup.fragment;
  if (lookup.kind === 'file') return isSameRef(sources.file(lookup.path, report), lookup.refs[0]);
  const refs = sources.matches(lookup.path, !lookup.refs.length, report);
  return refs.length === lookup.refs.length && refs.every((ref, index) => isSameRef(ref, lookup.refs[index]));
}

/** Asks again in the same order, and stops at the first difference: so it reads only what a fresh compile would. */
export function haveSameAnswers(lookups: readonly Lookup[], sources: Sources): boolean {
  let isClean = true;
  const report: Report = () => {
    isClean = false;
  };
  return lookups.every((lookup) => hasSameAnswer(lookup, sources, report) && isClean);
}
