import { covers, type Range, withEdits } from './source-file.js';

export interface Secret extends Range {
  /** Such as "a GitHub token". */
  readonly kind: string;
}

/** Only forms that their issuers mark with a prefix, so that a hash or an identifier is never taken for one. */
const TOKENS: readonly (readonly [kind: string, form: RegExp])[] = [
  ['a GitHub token', /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}/],
  ['a GitLab token', /glpat-[\w-]{20,}/],
  ['an AWS access key', /A[KS]IA[A-Z2-7]{16}\b/],
  ['an Anthropic API key', /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,}/],
  ['an OpenAI API key', /sk-(?:proj|svcacct|admin)-[\w-]{40,}|sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}/],
  ['a Google API key', /AIza[\w-]{35}(?![\w-])/],
  ['a Slack token', /xox[abprs]-\d{8,}-[A-Za-z0-9-]{20,}/],
  ['a Slack webhook', /hooks\.slack\.com\/services\/T[A-Z0-9]{8,}\/B[A-Z0-9]{8,}\/[A-Za-z0-9]{24}/],
  ['a Stripe key', /[rs]k_live_[A-Za-z0-9]{24,}/],
  ['an npm token', /npm_[A-Za-z0-9]{36}\b/],
  ['a PyPI token', /pypi-AgEIcHlwaS5vcmc[\w-]{40,}/],
  ['a Hugging Face token', /hf_[A-Za-z]{34}\b/],
];

const ANY_TOKEN = new RegExp(TOKENS.map(([, form]) => `(${form.source})`).join('|'), 'g');
/** A token starts a word. In JSON and TOML, a line's first word follows the letter of an escape. */
const ENDS_IN_WORD = /(?<!\\)[A-Za-z0-9]$/;

/** How manuals show a token's form without giving one. */
const STAND_IN = /example|x{8}|0{12}|your[_-]/i;

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Room for the largest keys, also where they are indented. */
const MOST_KEY_LENGTH = 20_000;
/** Line breaks, as they are or escaped, and the marks of a quote or of joined strings. */
const KEY_LAYOUT = /\\+[nr]|[\s>"',\\]/g;

/** The text between a header and its footer, if that is key data and not dots or a description. */
function keyAfter(text: string, start: number): Secret[] {
  const following = text.slice(start, start + MOST_KEY_LENGTH);
  const footer = following.indexOf('-----');
  const body = following.slice(0, footer === -1 ? following.search(/\n\n|$/) : footer);
  const isClosed = following.startsWith('-----END', footer);
  const isKey = /[A-Za-z0-9+/]{60}/.test(body) || (isClosed && isShortKey(body));
  if (!isKey || STAND_IN.test(body.slice(0, 80))) return [];
  // It starts after the layout, so that it has the same place however an output escapes that.
  return [{ kind: 'a private key', start: start + body.search(/(?<!\\)[A-Za-z0-9+/]/), end: start + body.length }];
}

function isShortKey(body: string): boolean {
  return !/[a-z] [a-z]+ [a-z]/i.test(body) && /^[A-Za-z0-9+/][A-Za-z0-9+/=]{3,}$/.test(body.replace(KEY_LAYOUT, ''));
}

/** The private keys and the tokens of well-known forms in a text, in order. */
export function secretsIn(text: string): Secret[] {
  const keys = [...text.matchAll(KEY_HEADER)].flatMap(({ 0: header, index }) => keyAfter(text, index + header.length));
  const tokens = [...text.matchAll(ANY_TOKEN)].flatMap((match) => {
    const { 0: token, index: start } = match;
    if (STAND_IN.test(token) || ENDS_IN_WORD.test(text.slice(Math.max(0, start - 2), start))) return [];
    const [kind = ''] = TOKENS.find((_token, index) => match[index + 1]) ?? [];
    return { kind, start, end: start + token.length };
  });
  const outsideKeys = tokens.filter((token) => !covers(keys, token.start));
  return [...keys, ...outsideKeys].sort((a, b) => a.start - b.start);
}

/** Puts stars in place of each secret. Every offset and line stays, so mask a whole text first and cut it afterwards. */
export function withoutSecrets(text: string): string {
  const stars = secretsIn(text).map(({ start, end }) => ({
    start,
    end,
    text: text.slice(start, end).replace(/\S/g, '*'),
  }));
  return withEdits(text, stars);
}
