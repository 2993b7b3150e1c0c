import { type Span, textOf } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { normalizeName } from '../../compiler/index.js';
import { sectionKey } from '../../compiler/syntax.js';
import { isFlag } from './declared.js';
import { addMentionsInSetting, type Indexing } from './in-text.js';
import { spanOfName } from './mention.js';
import { CONDITION_KEYS, roleAt, type YamlPlace } from './roles.js';

interface YamlWord extends YamlPlace {
  readonly text: string;
  readonly at: Span;
}

/** Every key and every scalar below `field`. */
export function* wordsIn(field: Field, isFrontmatter: boolean, keys: readonly string[] = []): Generator<YamlWord> {
  if (field.node.kind === 'list') for (const item of field.items) yield* wordsIn(item, isFrontmatter, keys);
  else if (field.text && !field.isNull) yield { keys, isKey: false, isFrontmatter, text: field.text, at: field.at };
  for (const entry of field.entries) {
    yield { keys, isKey: true, isFrontmatter, text: entry.key, at: entry.keyAt };
    // Frontmatter's own keys may be in any case.
    const key = isFrontmatter && !keys.length ? entry.key.toLowerCase() : entry.key;
    yield* wordsIn(entry, isFrontmatter, [...keys, key]);
  }
}

/** `user` is an agent that uses the file, if it is a fragment. */
function addWord(word: YamlWord, indexing: Indexing, user: string | undefined): void {
  const { view, groups, add } = indexing;
  const agent = word.keys[0] === 'agents' && !word.isFrontmatter ? word.keys[1] : user;
  const role = roleAt(word);
  if (!role) return;
  const { kind, owner, isDeclaration } = role;
  const { text } = word;
  const isPlainYaml = !/^["']/.test(textOf(word.at));
  const at = isPlainYaml ? word.at : { ...word.at, start: word.at.start + 1, end: word.at.end - 1 };
  // A last `?` marks a field or a section as optional.
  const bare = text.replace(/\?$/, '');
  switch (kind) {
    case 'text':
      addMentionsInSetting(at, indexing, agent);
      break;
    case 'file':
    case 'fileOrSection': {
      const path = text.replaceAll('\\', '/');
      const refs = view.matches(path);
      for (const ref of refs) {
        const file = { ref, isByGlob: ref.name !== normalizeName(path) };
        add({ kind: 'file', name: ref.realPath, at, isPlainYaml, file });
      }
      if (!refs.length && kind === 'fileOrSection') add({ kind: 'section', name: sectionKey(text), at, isPlainYaml });
      break;
    }
    case 'section':
      add({ kind, name: sectionKey(text), at, isPlainYaml, isDeclaration: word.isFrontmatter });
      break;
    case 'field': {
      // In a type's path, the key of a map adds nothing.
      const path =
        owner
          ?.replace('/type', '')
          .split('/')
          .filter((key) => key !== '*')
          .map((key) => key.replace(/\?$/, '')) ?? [];
      const group = groups.groupOf(path[0] ?? '', agent);
      if (word.isKey ? text !== '*' : !/^(?:true|false)$/.test(text))
        add({ kind, name: bare, owner: path.join('.'), group, at: spanOfName(bare, at), isDeclaration });
      break;
    }
    case 'value':
      add({ kind, name: text, group: groups.groupOf(text, agent), at, isDeclaration, isPlainYaml });
      break;
    case 'call':
      add({ kind, name: `|${text}`, at, isDeclaration, isPlainYaml });
      break;
    case 'folder':
    case 'category':
    case 'warning':
    case 'type':
      break;
    default:
      if (kind !== 'flag' || isDeclaration || !CONDITION_KEYS.includes(text) || isFlag(text, view))
        add({ kind, name: text, owner, at, isDeclaration, isPlainYaml });
  }
}

/** The names in a manifest, or in a fragment's frontmatter. */
export function addMentionsInYaml(top: Field, isFrontmatter: boolean, indexing: Indexing, user?: string): void {
  for (const word of wordsIn(top, isFrontmatter)) addWord(word, indexing, user);
}
