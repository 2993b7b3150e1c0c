const MEBIBYTE = 1024 * 1024;

export const MAX_SOURCE_BYTES = 4 * MEBIBYTE;
export const MAX_OUTPUT_BYTES = 16 * MEBIBYTE;
/** Of a file in the place of an output or the lock. It leaves room for escapes, CRLF and the text around a block. */
export const MAX_WRITTEN_BYTES = 64 * MEBIBYTE;
/** Of includes, and of `extends`. */
export const MAX_CHAIN_DEPTH = 32;
/** Of Markdown lists and quotes, and of YAML. */
export const MAX_NESTING = 100;
/** Headings, paragraphs and code blocks in one text. */
export const MAX_BLOCKS = 300_000;
export const MAX_SOURCE_FILES = 50_000;
export const MAX_FLAG_CASES = 4096;
/** The conditions that decide whether a text is blank. Each piece of that text then depends on them all. */
export const MAX_FILLING_CONDITIONS = 250;
/** Tiny files that include each other can make millions of pieces long before they make 16 MiB. */
export const MAX_SEGMENTS = 200_000;
