import type { Report } from '../../../base/diagnostic.js';
import type { Ask, Query } from '../../../base/memo.js';
import type { SourceFile } from '../../../base/source-file.js';
import { certainKey, withinEdits } from '../../../base/suggest.js';
import { Field, parseBoolean } from '../../../base/yaml/field.js';
import { choice, filledText, keyed, oneOrMany, optional } from '../../../base/yaml/shapes.js';
import { type ParsedYaml, reportYamlProblems, type YamlNode, type YamlProblem } from '../../../base/yaml/tree.js';
import { validate } from '../../../base/yaml/validate.js';
import type { Frontmatter } from '../../model/fragment.js';
import { conditionKeys, readRequirements } from '../manifest/requirements.js';
import { findFrontmatter, OWN_KEYS, paddedYaml, parseLooseYaml, reportUnreadBlock } from './frontmatter-block.js';

export const NO_FRONTMATTER: Frontmatter = {
  bodyStart: 0,
  data: undefined,
  section: undefined,
  category: undefined,
  requirements: [],
  literal: new Set(),
  allowed: [],
};

export const frontmatterSchema = keyed({
  section: optional(filledText, 'The section that this file is. The default is its name.'),
  category: optional(filledText, 'The budget that it counts toward. The default is its top folder.'),
  ...conditionKeys,
  literal: optional(oneOrMany(filledText), 'Names that are plain text here, or `true` for the whole file.'),
  // Other tools' keys share the block, so promptc's newer ones stand under its name.
  promptc: optional(
    keyed({ logic: optional(choice(['prose', 'everywhere'])), allow: optional(oneOrMany(filledText)) }),
  ),
});

/** What other tools call a condition. promptc would keep such a key as data, and send the text to everyone. */
const CONDITION_KEY =
  /^(?:if|(?:only|show|include|enabled?)[-_ ]?(?:if|when)|conditions?|whens|(if[-_ ]?not|(?:skip|hide|exclude)[-_ ]?(?:if|when)))$/i;

function keyMeantBy(typed: string): string | undefined {
  const condition = CONDITION_KEY.exec(typed);
  if (condition) return condition[1] ? 'unless' : 'when';
  const lower = typed.toLowerCase();
  const known = [...OWN_KEYS, 'promptc'];
  // These are ordinary words, and other tools' keys.
  if (known.includes(lower) || /^(?:then|prompts?|sections|literals)$/.test(lower)) return undefined;
  return known.find((name) => withinEdits(lower, name, 1));
}

/** Where the frontmatter says that tags are logic, if it does. */
export function logicInCodeOf(own: Field | undefined): boolean | undefined {
  const logic = own?.get('logic');
  return logic && logic.text === 'everywhere';
}

function parseSettings(yaml: string): ParsedYaml & { readonly settings?: YamlNode | undefined } {
  const { root, problems } = parseLooseYaml(yaml);
  if (!root || (root.kind === 'scalar' && root.value === null)) return { problems };
  if (root.kind !== 'map') {
    const help = 'write `key: value`, with a space after the colon';
    return { problems: [{ start: root.start, end: root.end, message: 'this frontmatter is not a map', help }] };
  }
  const own = root.pairs
    .map(({ key, value }) => ({ key: { ...key, text: key.text.toLowerCase() }, value }))
    .filter(({ key }) => OWN_KEYS.includes(key.text) || key.text === 'promptc');
  const misspelt = root.pairs.flatMap(({ key: { text, start, end } }): YamlProblem[] => {
    const meant = keyMeantBy(text);
    const message = `promptc does not read the key \`${text}\``;
    if (!meant) return [];
    // With another first letter it may be another tool's key.
    const keys = root.pairs.map(({ key }) => key.text.toLowerCase());
    const slip = text[0] === meant[0] ? { typed: text, meant: certainKey(text, OWN_KEYS, keys) } : undefined;
    return [{ start, end, code: 'frontmatter-misspelt', message, help: `did you mean \`${meant}\`?`, slip }];
  });
  const checked = validate({ ...root, pairs: own }, frontmatterSchema);
  return { root, settings: checked.root, problems: [...checked.problems, ...misspelt] };
}

const SETTINGS: Query<string, ReturnType<typeof parseSettings>> = { storedAs: 'frontmatter', compute: parseSettings };

export function readFrontmatter(source: SourceFile, ask: Ask, report: Report): Frontmatter {
  const block = findFrontmatter(source.text);
  if (!block) return NO_FRONTMATTER;
  const { bodyStart } = block;
  if (typeof bodyStart !== 'number') {
    reportUnreadBlock(source, block, report);
    return NO_FRONTMATTER;
  }

  const parsed = ask(SETTINGS, paddedYaml(source.text, block));
  reportYamlProblems(parsed.problems, source, 'frontmatter-invalid', report);
  if (!parsed.root || !parsed.settings) return { ...NO_FRONTMATTER, bodyStart };

  const settings = new Field(parsed.settings, source);
  const own = settings.get('promptc');
  const isAllLiteral = parseBoolean(settings.get('literal')?.text ?? '');
  return {
    bodyStart,
    data: new Field(parsed.root, source),
    section: settings.get('section')?.text,
    category: settings.get('category')?.text,
    requirements: readRequirements(settings),
    literal: isAllLiteral || new Set(isAllLiteral === false ? [] : settings.itemsOf('literal').map(({ text }) => text)),
    hasLogicInCode: logicInCodeOf(own),
    allowed: own?.itemsOf('allow').map(({ located }) => located) ?? [],
  };
}
