import { basename, dirname, extname, parse } from 'node:path';
import { outlineOf } from '../../base/markdown/outline.js';
import { type Span, textOf } from '../../base/source-file.js';
import { nearest } from '../../base/suggest.js';
import { plural } from '../../base/wording.js';
import { sectionKey, sectionOfFile } from '../../compiler/syntax.js';
import type { MarkdownFile } from './markdown.js';
import { fragmentName } from './names.js';
import type { Body, Original, Section } from './original.js';
import type { Reader } from './reader.js';
import { DEFAULT_SEPARATOR, trimmed } from './split.js';

/** A `{{NAME}}` in a template, and the section file that it names. */
interface Reference {
  readonly at: Span;
  readonly member: MarkdownFile;
}

interface Composition {
  readonly originals: readonly Original[];
  /** The templates, and the section files that went into an agent. */
  readonly used: ReadonlySet<MarkdownFile>;
}

const REFERENCE = /\{\{[ \t]*([A-Z][A-Z0-9_]*)[ \t]*\}\}/g;
const BARE_TEMPLATE = /^_?template$/i;

function nameOf({ file }: MarkdownFile): string {
  return sectionOfFile(basename(file));
}

function sectionOf(member: MarkdownFile): Section {
  const own = nameOf(member);
  const name = /^[A-Za-z][\w-]*$/.test(own) ? own : fragmentName(own);
  return { name, extension: extname(member.file).toLowerCase(), text: textOf(member.body), at: member.body };
}

/** The places where a file names others. One mention in passing, or of itself, does not make it a template. */
function referencesIn(template: MarkdownFile, byKey: ReadonlyMap<string, MarkdownFile>): Reference[] {
  const { source, start: bodyStart } = template.body;
  const references = [...textOf(template.body).matchAll(REFERENCE)].flatMap(
    ({ 0: typed, 1: name = '', index }): Reference[] => {
      const member = byKey.get(sectionKey(name));
      const start = bodyStart + index;
      return member && member !== template ? [{ at: { source, start, end: start + typed.length }, member }] : [];
    },
  );
  const named = new Set(references.map(({ member }) => member));
  const others = [...byKey.values()].filter((member) => member !== template);
  return named.size > 1 || named.size === others.length ? references : [];
}

/** A fragment may not end inside a code fence, so one that would takes in the next. */
function withFencesWhole(sections: readonly Section[], separator: string, trims: boolean): Section[] {
  const whole: Section[] = [];
  for (const section of sections) {
    const last = whole.at(-1);
    if (!last || !outlineOf(last.text).openFence) whole.push(section);
    else {
      const text = trims
        ? `${trimmed(last.text)}${separator}${trimmed(section.text)}\n`
        : last.text + separator + section.text;
      whole[whole.length - 1] = { ...last, text };
    }
  }
  return whole;
}

function joinedBody(members: readonly MarkdownFile[]): Body {
  const sections = members.map(sectionOf).filter(({ text }) => trimmed(text));
  const text = sections.map((section) => trimmed(section.text)).join(DEFAULT_SEPARATOR);
  return {
    text,
    sections: withFencesWhole(sections, DEFAULT_SEPARATOR, true),
    separator: DEFAULT_SEPARATOR,
    trims: true,
  };
}

/** The template with each file put in untrimmed, as a plain text replacement does. */
function filledBody({ body }: MarkdownFile, references: readonly Reference[]): Body {
  const ends = [body.start, ...references.map(({ at }) => at.end)];
  const between = ends.map((start, index) => ({ ...body, start, end: references[index]?.at.start ?? body.end }));
  const members = references.map(({ member }) => sectionOf(member));
  const text = between.map((at, index) => textOf(at) + (members[index]?.text ?? '')).join('');
  const [opening = '', ...gaps] = between.map(textOf);
  const closing = gaps.pop() ?? '';
  const [separator = DEFAULT_SEPARATOR] = gaps;
  if (!trimmed(opening + closing) && gaps.every((gap) => gap === separator) && !/\p{L}/u.test(separator))
    return { text, sections: withFencesWhole(members, separator, false), separator, trims: false };

  const sections: Section[] = [];
  between.forEach((at, index) => {
    const own = textOf(at);
    const member = members[index];
    const last = sections.at(-1);
    if (last && !/\p{L}/u.test(own)) sections[sections.length - 1] = { ...last, text: last.text + own };
    else if (own) {
      const place = member ? `before-${member.name}` : 'closing';
      sections.push({ name: index ? place : 'intro', extension: '.md', text: own, at });
    }
    if (member) sections.push(member);
  });
  return { text, sections: withFencesWhole(sections, '', false), separator: '', trims: false };
}

function reportMisspeltReferences(
  { body }: MarkdownFile,
  byKey: ReadonlyMap<string, MarkdownFile>,
  unused: readonly string[],
  { report }: Reader,
): void {
  for (const { 0: typed, 1: name = '', index } of textOf(body).matchAll(REFERENCE)) {
    const meant = byKey.has(sectionKey(name)) ? undefined : nearest(sectionKey(name), unused);
    if (!meant) continue;
    report({
      code: 'import-incomplete',
      at: { source: body.source, start: body.start + index, end: body.start + index + typed.length },
      message: `no section file is named \`${name}\`, so it is imported as a placeholder`,
      help: `did you mean \`{{${meant.toUpperCase().replaceAll(' ', '_')}}}\`?`,
    });
  }
}

/** A folder of section files: an agent for each template, or one of all the files. `outside` may hold templates too. */
export function composeSections(
  folder: string,
  members: readonly MarkdownFile[],
  outside: readonly MarkdownFile[],
  reader: Reader,
): Composition {
  const folderName = basename(folder);
  const byKey = new Map(members.toReversed().map((member) => [sectionKey(nameOf(member)), member]));
  const templates = [...outside, ...members]
    .map((template) => ({ template, references: referencesIn(template, byKey) }))
    .filter(({ references }) => references.length);
  if (!templates.length) {
    const folders = new Set(members.map(({ file }) => dirname(file)));
    if (folders.size > 1) {
      const message = `the files of ${plural(folders.size, 'folder')} are joined into one agent`;
      const help = 'if they belong to several agents, import each folder by its own path';
      reader.report({ code: 'import-incomplete', at: reader.pathOf(folder), message, help });
    }
    const original = { file: folder, path: reader.pathOf(folder), name: folderName, body: joinedBody(members) };
    return { originals: [original], used: new Set(members) };
  }
  const originals = templates.map(({ template, references }): Original => {
    const { name } = parse(template.file);
    return {
      file: template.file,
      path: template.body.source.path,
      name: BARE_TEMPLATE.test(name) ? folderName : name.replace(/(?<=.)[._-]template$/i, ''),
      body: filledBody(template, references),
    };
  });
  const used = templates.flatMap(({ template, references }) => [template, ...references.map(({ member }) => member)]);
  const unused = [...byKey].flatMap(([key, member]) => (used.includes(member) ? [] : key));
  for (const { template } of templates) reportMisspeltReferences(template, byKey, unused, reader);
  return { originals, used: new Set(used) };
}
