import type { SourceFile } from '../../base/source-file.js';
import { Field } from '../../base/yaml/field.js';
import { parseYaml } from '../../base/yaml/parse.js';
import type { Cursor } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import { agentsOf, Groups } from './groups.js';
import { addMentionsInSetting, addMentionsInText } from './in-text.js';
import { addMentionsInYaml } from './in-yaml.js';
import { isSameName, type Mention, type Name } from './mention.js';

/** Where each name of a project is declared and used. Definition, references, hover and rename all read it. */
export class NameIndex {
  static readonly #known = new WeakMap<ProjectView, NameIndex>();
  readonly view: ProjectView;
  readonly groups: Groups;
  /** By the real path of the file that holds them. */
  readonly #byFile = new Map<string, Mention[]>();
  readonly #bySource = new Map<SourceFile, Mention[]>();

  /** It is built on the first request, so typing does not pay for it. */
  static of(view: ProjectView): NameIndex {
    const index = NameIndex.#known.get(view) ?? new NameIndex(view);
    NameIndex.#known.set(view, index);
    return index;
  }

  private constructor(view: ProjectView) {
    this.view = view;
    const add = (mention: Mention): void => void this.#listFor(mention.at.source).push(mention);
    const { source, texts } = view.manifest;
    // The manifest's model has lost what an agent overrides and what is faulty, so this reads the YAML itself.
    const { root } = parseYaml(source.text);
    const top = root && new Field(root, source);
    this.groups = new Groups(view, top);
    const indexing = { view, groups: this.groups, add };
    if (top) addMentionsInYaml(top, false, indexing);
    for (const { ref, fragment } of view.texts.values()) {
      // The frontmatter of an agent's `source` is its runtime's.
      if (fragment.data && !fragment.literalTexts)
        addMentionsInYaml(fragment.data, true, indexing, agentsOf(fragment, view)[0]?.name);
      addMentionsInText(fragment, ref.name, indexing);
    }
    for (const { schema } of texts) {
      const ref = schema && view.find(schema.value);
      const json = ref && view.read(ref);
      if (json) addMentionsInSetting({ source: json, start: 0, end: json.text.length }, indexing);
    }
  }

  #listFor(source: SourceFile): Mention[] {
    const known = this.#bySource.get(source);
    if (known) return known;
    const realPath = this.view.realPathOf(source);
    const list = this.#byFile.get(realPath) ?? [];
    this.#byFile.set(realPath, list);
    this.#bySource.set(source, list);
    return list;
  }

  get all(): Mention[] {
    return [...this.#byFile.values()].flat();
  }

  inFile(realPath: string): readonly Mention[] {
    return this.#byFile.get(realPath) ?? [];
  }

  /** A glob gives one for each file that it matches. Text that has changed since the view was made gives none. */
  at({ realPath, source, offset }: Cursor): Mention[] {
    return this.inFile(realPath).filter(
      ({ at }) => at.start <= offset && offset <= at.end && at.source.text === source.text,
    );
  }

  mentionsOf(name: Name): Mention[] {
    return [
      ...new Map(
        this.all
          .filter((mention) => isSameName(mention, name))
          .map((each) => [`${each.at.source.path}:${each.at.start}`, each]),
      ).values(),
    ];
  }
}
