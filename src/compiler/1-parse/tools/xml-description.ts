import { parseXml, XmlCdata, XmlElement, XmlError, XmlText } from '@rgrove/parse-xml';
import type { Report } from '../../../base/diagnostic.js';
import type { Ask } from '../../../base/memo.js';
import { indexAtOffset, type SourceFile, type Span } from '../../../base/source-file.js';
import type { Fragment } from '../../model/fragment.js';
import type { Logic } from '../../model/manifest.js';
import { parseSnippet } from '../fragment/parse.js';

const EXPECTED_FORM = 'the form is `<tool_prompt><description>…</description></tool_prompt>`';

function parseRoot(source: SourceFile, report: Report): XmlElement | undefined {
  try {
    return (
      parseXml(source.text, { includeOffsets: true, preserveCdata: true, preserveComments: true }).root ?? undefined
    );
  } catch (error) {
    if (!(error instanceof XmlError || error instanceof RangeError)) throw error;
    // The parser counts in code points.
    const start = error instanceof XmlError ? [...source.text].slice(0, error.pos).join('').length : 0;
    const cause =
      error instanceof XmlError ? error.message.replace(/ \(line \d+.*/s, '') : 'elements are nested too deep';
    const help = 'in text, write `&` as `&amp;` and `<` as `&lt;`';
    report({ code: 'tool-invalid', at: { source, start, end: start + 1 }, message: `invalid XML: ${cause}`, help });
    return undefined;
  }
}

/** The element's text, and where each run of it stands in the file. */
function decodedRuns(
  element: XmlElement,
  { text }: SourceFile,
): { readonly text: string; readonly fileOffset: number }[] {
  return element.children.flatMap((node) => {
    if (node instanceof XmlCdata) return [{ text: node.text, fileOffset: node.start + '<![CDATA['.length }];
    if (!(node instanceof XmlText)) return [];
    return Array.from(text.slice(node.start, node.end).matchAll(/&[^;]*;|[^&]+/g), ({ 0: run, index }) => ({
      text: run.startsWith('&') ? (parseXml(`<x>${run}</x>`).root?.text ?? '') : run,
      fileOffset: node.start + index,
    }));
  });
}

export function isXmlDescription(name: string): boolean {
  return /_prompt\.xml$/i.test(name);
}

/** The trimmed description in a `*_prompt.xml` file. */
export function readXmlDescription(source: SourceFile, ask: Ask, logic: Logic, report: Report): Fragment | undefined {
  const root = parseRoot(source, report);
  if (!root) return undefined;
  const tagOf = (element: XmlElement): Span => ({
    source,
    start: element.start,
    end: element.start + element.name.length + 1,
  });
  const refuse = (element: XmlElement, message: string, help = EXPECTED_FORM): undefined => {
    report({ code: 'tool-invalid', at: tagOf(element), message, help });
  };
  const elementsIn = (parent: XmlElement): XmlElement[] => parent.children.filter((node) => node instanceof XmlElement);
  if (root.name !== 'tool_prompt') return refuse(root, `the root element is \`<${root.name}>\`, not \`<tool_prompt>\``);
  const [description, second] = elementsIn(root).filter((element) => element.name === 'description');
  if (!description) return refuse(root, 'there is no `<description>`');
  if (second) return refuse(second, 'there is a second `<description>`');
  const [nested] = elementsIn(description);
  if (nested)
    return refuse(nested, 'a description holds only text', 'write `<` as `&lt;`, or wrap the text in `<![CDATA[…]]>`');

  let whole = '';
  const runs = decodedRuns(description, source).map(({ text, fileOffset }) => {
    whole += text;
    return { start: whole.length - text.length, fileOffset };
  });
  const lead = whole.length - whole.trimStart().length;
  const inFile = (offset: number): number => {
    const run = runs[indexAtOffset(runs, lead + offset, ({ start }) => start)];
    return run ? run.fileOffset + lead + offset - run.start : description.start;
  };
  return parseSnippet(
    whole.trim(),
    ({ start, end }) => ({ source, start: inFile(start), end: inFile(end) }),
    ask,
    logic,
  );
}
