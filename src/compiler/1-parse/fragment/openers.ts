// What starts and ends a note, a comment or another engine's syntax. `pull`, `import` and `adopt` look for these too.

/** `<!-- promptc:` in any near spelling, since a note that is not recognised reaches the model. */
export const NOTE_OPENER: string = String.raw`<!(?:--+|[–—])\s*(?:promptc(?![\w-])|p[promt_-]{4,7}c[tc]?(?=\s*[:：]))(?:\s*[:：])?`;
export const NOTE_CLOSER: RegExp = /-->|[–—]>/g;

/** Jinja's `{#`, but not a heading's `{#anchor}`, Svelte's `{#if a}` or the shell's `${#list}`. */
export const COMMENT_OPENER: string = String.raw`(?<![$\{])\{#(?!(?!\s)(?:[^{}\n]{0,200}[^#{}\n])?\})`;

const upTo = (closer: string, opener: string): string => `${opener}(?:(?!${opener})[^]){0,5000}?${closer}`;

/** The comments of Handlebars, Go, ERB and JSP. */
export const FOREIGN_COMMENT: RegExp = new RegExp(
  [
    upTo(String.raw`--~?\}\}`, String.raw`\{\{~?!--`),
    upTo(String.raw`\}\}`, String.raw`\{\{~?!`),
    upTo(String.raw`\*/ ?-?\}\}`, String.raw`\{\{-? ?/\*`),
    upTo('%>', '<%(?:#|--)'),
  ].join('|'),
  'y',
);

/** It stops at anything that could start promptc's own syntax, or code. */
const INSIDE = String.raw`(?:(?!<[<!]|\$<|\n\n)[^{}｛｝${'`'}]){1,200}`;

/** Double braces around anything, also as an editor, a formatter or a slip of the hand leaves them. */
export const BRACES: RegExp = new RegExp(
  [
    String.raw`\{\{\{${INSIDE}\}\}\}`,
    String.raw`\$?\{\{${INSIDE}\}\}`,
    String.raw`\\\{\\\{${INSIDE}\}\\?\}`,
    `｛｛${INSIDE}｝｝`,
    String.raw`\{ \{ ?\w+ ?\} \}`,
    String.raw`\{\w+\}\}`,
  ].join('|'),
  'y',
);

/** Where `FOREIGN_COMMENT` or `BRACES` may match. */
export const FOREIGN_OPENER: string = String.raw`\{\{|<%[#-]|\\\{\\\{|｛｛|\{(?= \{)|(?<!\S)\{(?=\w{1,100}\}\})`;
