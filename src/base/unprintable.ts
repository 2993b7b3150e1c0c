/** A character that would act on a terminal, hide in text or reorder it. Tabs and line feeds are left to the caller. */
export const UNPRINTABLE: RegExp = /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;
