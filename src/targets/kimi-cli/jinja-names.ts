/** The variables in one `{% … %}` tag, as far as they can be told without parsing its expression. */
export interface TagNames {
  readonly keyword: string;
  /** The variables that it may name. */
  readonly names: readonly string[];
  /** Those that it surely reads, so that they must exist. */
  readonly reads: readonly string[];
  /** Those that it assigns, or whose absence it allows for. */
  readonly provides: readonly string[];
}

const STRING_OR_ATTRIBUTE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.\w+/gs;
const WORD = /\b[A-Za-z_]\w*/g;
const FILTER_TEST_OR_KEYWORD_ARGUMENT = /\|\s*\w+|\bis\s+(?:not\s+)?\w+|\b\w+\s*=(?!=)/g;
const GUARDED = /\b\w+(?=\s+is\s+(?:not\s+)?(?:un)?defined\b|\s*\|\s*(?:default|d)\b)/g;

const TAGS_WITH_EXPRESSION = ['if', 'elif', 'for', 'set', 'with', 'print'];
const JINJA_WORDS = new Set([
  ...['and', 'or', 'not', 'in', 'if', 'else', 'recursive', 'true', 'false', 'none', 'True', 'False', 'None'],
  ...['range', 'dict', 'lipsum', 'cycler', 'joiner', 'namespace'],
  ...['loop', 'caller', 'varargs', 'kwargs', 'self', 'super'],
]);

function wordsOf(code: string): string[] {
  return code.match(WORD) ?? [];
}

function assignedBy(keyword: string, code: string): string[] {
  if (keyword === 'for') return wordsOf(code.replace(/\bin\b.*/s, ''));
  if (keyword === 'set') return wordsOf(code.replace(/[=|].*/s, ''));
  if (keyword === 'with') return code.match(/\b\w+(?=\s*=(?!=))/g) ?? [];
  return ['macro', 'call', 'import', 'from'].includes(keyword) ? wordsOf(code) : [];
}

export function withoutStrings(tag: string): string {
  return tag.replace(STRING_OR_ATTRIBUTE, ' ');
}

export function namesInTag(tag: string): TagNames {
  const [, keyword = '', code = ''] = /^\W*(\w*)(.*)/s.exec(withoutStrings(tag)) ?? [];
  if (keyword === 'raw') return { keyword, names: [], reads: [], provides: [] };
  const operands = TAGS_WITH_EXPRESSION.includes(keyword) ? code.replace(FILTER_TEST_OR_KEYWORD_ARGUMENT, ' ') : '';
  return {
    keyword,
    names: wordsOf(code),
    reads: wordsOf(operands).filter((word) => !JINJA_WORDS.has(word)),
    provides: [...assignedBy(keyword, code), ...(code.match(GUARDED) ?? [])],
  };
}
