import { Document, Scalar, visit } from 'yaml';

// Line breaks to YAML 1.1, characters that its parsers refuse, and `---`, at which some readers end frontmatter.
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;

/** YAML that means the same to 1.1 and 1.2 parsers, with each scalar on one line. */
export function settingsText(settings: unknown): string {
  const document = new Document(settings, { version: '1.1', compat: 'core', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node): void {
      const { value } = node;
      if (typeof value !== 'string') return;
      if (/[\n\t]|^(?:=|<<)$/.test(value) || value.search(UNSAFE) !== -1) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, directives: false })
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function withFrontmatter(frontmatter: string, body: string): string {
  return `---\n${frontmatter}---\n${body}`;
}
