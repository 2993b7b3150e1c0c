// Generates Jinja templates with every construct, and values for them.
import fc from 'fast-check';

export const TYPES = {
  s: { type: 'string' },
  n: { type: 'number' },
  on: { type: 'boolean' },
  words: { type: ['string'] },
  counts: { type: ['number'] },
  user: { type: { name: 'string', 'email?': 'string', teams: [{ name: 'string', size: 'number' }] } },
  tools: { type: { '*': 'string' } },
  extra: { type: 'any', optional: true },
};

const text = fc.constantFrom(
  ...['', 'a', 'B', ' a b ', 'one two-three', 'x\ny\n\nz', '\t7 ', '2.5', "it's", '"q" \\', '\'"', '<i>&'],
  ...['é😀ß', '\u00a0x\u2028', '\ufeffw\x1f', '{{ s }}', 'a,b,,c', 'ﬀ', '\uffff'],
);
const number = fc.constantFrom(0, 1, 2, 3, -1, -7, 10, 255, 0.5, 2.5, -0.125, 1e-7, 1234.5678);
const few = (item) => fc.array(item, { maxLength: 4 });
const mapOf = (item) => fc.dictionary(fc.constantFrom('a', 'B', 'name', 'z z', 'é', 'constructor'), item);
const scalar = fc.oneof(text, number, fc.boolean(), fc.constant(null));

export const valuesOfTypes = fc.record(
  {
    s: text,
    n: number,
    on: fc.boolean(),
    words: few(text),
    counts: few(number),
    user: fc.record(
      { name: text, email: fc.option(text), teams: few(fc.record({ size: number, name: text })) },
      { requiredKeys: ['name', 'teams'] },
    ),
    tools: mapOf(text),
    extra: fc.oneof(scalar, few(scalar), mapOf(fc.oneof(scalar, few(scalar)))),
  },
  { requiredKeys: Object.keys(TYPES).filter((name) => name !== 'extra') },
);

/** In a form, a capital word stands for another expression of that kind. The forms without one end the nesting. */
const FORMS = {
  TEXT: String.raw`s; s; user.name; user["name"]; "a"; ''; "x y"; 'é\n'; "%}"; '}}'; "a" 'b'
    TEXT | upper; TEXT | lower; TEXT | title; TEXT | capitalize; TEXT | trim; TEXT | trim("a "); ANY | string
    TEXT | indent; TEXT | indent(2, true); TEXT | indent(width="> ", blank=true); TEXT | replace(TEXT, TEXT)
    TEXT | replace("a", "", 1); TEXT | truncate(5, leeway=0); TEXT | truncate(6, true, "…", 1); ANY ~ ANY
    TEXT + TEXT; TEXT * 2; TEXT[1:]; TEXT[:-1]; TEXT[::-1]; TEXT[-3:9:2]; TEXT | reverse; LIST | join
    LIST | join(TEXT); TEXT.join(WORDS); TEXT.strip(); TEXT.lstrip(); TEXT.rstrip("z "); TEXT.upper(); TEXT.lower()
    TEXT.capitalize(); TEXT.title(); TEXT.replace(" ", "_"); "%s=%5.2f" | format(ANY, NUMBER); "%-4s|%03d%%" % (TEXT, NUMBER)
    TEXT if TEST else TEXT; TEXT or TEXT; tools.get("a", TEXT); user.email | default(TEXT, true)
    user.teams | join("/", attribute="name"); WORDS | first | default("-"); WORDS | max | d("-")`,
  NUMBER: `n; n; 0; 1; 3; 2.5; 1_000; NUMBER + NUMBER; NUMBER - NUMBER; NUMBER * NUMBER; NUMBER / 4; NUMBER // 2
    NUMBER % 3; NUMBER % -2; 2 ** 3; -NUMBER; NUMBER | abs; NUMBER | int; NUMBER | round; NUMBER | round(2)
    NUMBER | round(1, "floor"); TEXT | int; TEXT | int(9); TEXT | float; TEXT | length; LIST | count; MAP | length
    counts | sum; user.teams | sum(attribute="size"); NUMBER if TEST else NUMBER; counts | min | default(0)`,
  TEST: `on; true; False; extra; user.email; not TEST; TEST and TEST; TEST or TEST; TEXT == TEXT; TEXT != TEXT
    TEXT < TEXT; NUMBER >= NUMBER; 0 < NUMBER <= 3; NUMBER == NUMBER; TEXT in TEXT; TEXT in WORDS; TEXT not in tools
    WORDS == WORDS; extra == ANY; ANY is none; ANY is not none; ANY is defined; ANY is undefined; ANY is string
    ANY is number; ANY is mapping; ANY is iterable; ANY is sequence; ANY is boolean; ANY is true; ANY is false
    ANY is sameas false; ANY is sameas none; NUMBER is odd; NUMBER is even; NUMBER is divisibleby 2; NUMBER is integer
    NUMBER is float; NUMBER is gt(1); TEXT.startswith(TEXT); TEXT.endswith(("a", "z")); not LIST; not MAP; not TEXT`,
  WORDS: `words; words; ["b", "A"]; [TEXT, TEXT]; WORDS + WORDS; WORDS[1:]; WORDS[::-1]; WORDS | sort
    WORDS | sort(reverse=true, case_sensitive=true); WORDS | reverse | list; WORDS | unique | list; WORDS | select | list
    WORDS | reject("eq", "a") | list; WORDS | map("upper") | list; WORDS | map("replace", "a", "b") | list; TEXT | list
    TEXT.split(); TEXT.split(","); TEXT.split(none, 1); TEXT.splitlines(); tools.keys() | list; tools.values() | list
    MAP | list; user.teams | map(attribute="name") | list; WORDS or ["none"]`,
  LIST: `counts; user.teams; []; WORDS; WORDS; [ANY, ANY]; (ANY, ANY); range(3) | list; range(5, 0, -2) | list
    MAP.items() | list; MAP | dictsort; tools | dictsort(by="value"); counts | select("gt", 0) | list
    user.teams | selectattr("size") | list; user.teams | rejectattr("name", "in", ["a", ""]) | list
    user.teams | sort(attribute="size")`,
  MAP: 'tools; user; {}; {"k": ANY, "b": TEXT}',
  ANY: `extra; none; user.email; tools.a; tools["constructor"]; words[0]; counts[-1]; TEXT; TEXT; NUMBER; TEST; LIST; MAP
    TEXT[0]; LIST | last; extra or ANY; extra and ANY; extra | default(ANY); TEXT if TEST; tools.get(TEXT)`,
  PRINTED: `s; TEXT; TEXT; NUMBER; TEST; ANY; ANY; TEXT | e; TEXT | safe; TEXT + user | tojson; TEXT | e | trim + TEXT; TEXT | safe | e; user | tojson; tools | tojson(indent=2)
    [TEXT, NUMBER, none, on] | tojson; extra | default(none) | tojson(1)`,
};
const KIND = new RegExp(`\\b(?:${Object.keys(FORMS).join('|')})\\b`, 'g');
const formsOf = Object.fromEntries(Object.entries(FORMS).map(([kind, all]) => [kind, all.split(/; |\n +/)]));

const LOOPS = [
  ['w in WORDS', { TEXT: ['w', 'w'], ANY: ['loop.previtem', 'loop.nextitem'] }],
  ['w in WORDS if w != "a"', { TEXT: ['w', 'w'] }],
  ['c in TEXT', { TEXT: ['c'] }],
  ['i in range(2)', { NUMBER: ['i'] }],
  ['s in words', {}],
  ['x in LIST', { ANY: ['x', 'x'] }],
  ['team in user.teams if TEST', { TEXT: ['team.name'], NUMBER: ['team.size'], MAP: ['team'] }],
  ['key, tool in tools.items()', { TEXT: ['key', 'tool'] }],
];
const IN_ANY_LOOP = {
  NUMBER: ['loop.index', 'loop.index0', 'loop.revindex', 'loop.revindex0', 'loop.length'],
  TEST: ['loop.first', 'loop.last'],
  TEXT: ['loop.cycle("x", "y")'],
};
const PLAIN = [
  'word',
  ' ',
  '  ',
  '\t',
  '\n',
  '\n',
  '\n\n',
  '\n  ',
  '- ',
  '}',
  '%',
  '```\n',
  '${s}',
  '<<s>>',
  '\\',
  'é',
];

class Writer {
  #numbers;
  #isLoose;

  constructor(numbers, isLoose) {
    this.#numbers = numbers;
    this.#isLoose = isLoose;
  }

  #pick(choices) {
    return choices[this.#numbers.next().value % choices.length];
  }

  #fill(form, depth, locals) {
    return form.replace(KIND, (kind) => {
      if (this.#isLoose && this.#pick([true, false, false])) return 'extra';
      const own = [...formsOf[kind], ...(locals[kind] ?? []), ...(locals[kind] ?? [])];
      const chosen = this.#pick(depth > 0 ? own : own.filter((each) => !each.match(KIND)));
      const inner = this.#fill(chosen, depth - Number(!Object.hasOwn(FORMS, chosen)), locals);
      // Without brackets, the operators' precedence decides what is meant.
      const isBare = /^[\w.]+$/.test(inner) ? !/^\d/.test(inner) : this.#isLoose && this.#pick([true, false]);
      return isBare ? inner : `(${inner})`;
    });
  }

  #marked(opener, words, closer) {
    const signs = ['', '', '', '', '-', '+'];
    const last = this.#pick(closer === '}}' ? signs.slice(0, -1) : signs);
    return `${this.#pick(['', '', '\n', '\n  '])}${opener}${this.#pick(signs)} ${words} ${last}${closer}${this.#pick(['', '', '\n', ' \n'])}`;
  }

  body(depth, outer = {}, includes = true) {
    const locals = { ...outer };
    const tag = (form) => this.#marked('{%', this.#fill(form, 2, locals), '%}');
    const inner = (more = {}) => this.body(depth - 1, { ...locals, ...more }, includes);
    const maybe = (make) => (this.#pick([true, false]) ? make() : '');
    const plain = () => this.#pick(PLAIN);
    const print = () => this.#marked('{{', this.#fill('PRINTED', this.#pick([1, 2, 3]), locals), '}}');
    const named = (name, text) => {
      locals.TEXT = [...(locals.TEXT ?? []), name];
      return text;
    };
    const choice = () =>
      tag('if TEST') + inner() + maybe(() => tag('elif TEST') + inner()) + maybe(() => tag('else') + inner());
    const loop = () => {
      const [head, names] = this.#pick(LOOPS);
      const more = { ...IN_ANY_LOOP, ...names, TEXT: [...IN_ANY_LOOP.TEXT, ...(names.TEXT ?? [])] };
      return tag(`for ${head}`) + inner(more) + maybe(() => tag('else') + inner()) + tag('endfor');
    };
    const leaves = [
      ...[plain, plain, plain, print, print, print, print],
      () => this.#marked('{#', 'why {{ s }}', '#}'),
      () => `${this.#marked('{%', 'raw', '%}').replace('+%}', '%}')}{{ s }} {% if %}${tag('endraw')}`,
      () => named('t', tag('set t = TEXT')),
      () => named('b', tag('set b') + plain() + print() + tag('endset')),
      () => (includes ? tag('include "part.j2"') : plain()),
    ];
    const makers = depth
      ? [...leaves, loop, loop, () => choice() + tag('endif'), () => choice() + tag('endif')]
      : leaves;
    return Array.from({ length: this.#pick([1, 2, 3, 4]) }, () => this.#pick(makers)()).join('');
  }
}

/** A template, and the `part.j2` that it may include. A loose one ignores types and leaves brackets out. */
export function generatedTemplates(isLoose) {
  return fc.infiniteStream(fc.noBias(fc.nat())).map((numbers) => {
    const writer = new Writer(numbers, isLoose);
    return { main: writer.body(isLoose ? 0 : 2), part: writer.body(0, {}, false) };
  });
}
