import { leadingBlock } from '../../base/markdown/frontmatter.js';
import type { Output } from '../../compiler/model.js';
import { withoutPrompt } from '../../targets/shared/toml.js';
import type { Snapshot } from '../lock/lock.js';
import type { Baseline } from './baseline.js';
import type { TextChange } from './edits.js';

interface Shown {
  /** prompt.json repeats the fragments and their logic, so it is shown only where no other change explains it. */
  readonly showsJson: boolean;
}

/** What a target's file says beside the prompt: all of a file of data, or else its frontmatter. */
function settingsIn(content: string, format: Output['dataFormat'], { showsJson }: Shown): string {
  if (!format) {
    const yaml = leadingBlock(content)?.yaml;
    return yaml ? content.slice(yaml.start, yaml.end) : '';
  }
  if (format.language === 'toml') return withoutPrompt(content, format.promptKey);
  return format.language === 'yaml' || showsJson ? content : '';
}

/** Granting an agent a tool changes no fragment, but a reviewer has to see it. */
export function settingsChanges({ built, locked }: Snapshot, baseline: Baseline, shown: Shown): TextChange[] {
  const oldFiles = baseline.agents.get(built.name)?.outputs ?? [];
  return built.outputs.flatMap(({ path, content, prompt, at, copy, caseName, dataFormat }): TextChange[] => {
    if (copy || caseName) return [];
    const old = oldFiles.find((file) => file.path === path);
    if (!old || old.hash === locked.outputs.find((file) => file.path === path)?.hash || content === prompt.text)
      return [];
    const oldContent = baseline.outputOf(old);
    const [before = '', text = ''] = [oldContent ?? content, content].map((each) =>
      settingsIn(each, dataFormat, shown).trimEnd(),
    );
    const after = { text, segments: [{ kind: 'generated', text, origin: at } as const] };
    return before === text
      ? []
      : [{ agent: built.name, file: at.source.path, before, after, tokenDelta: 0, isSetting: true }];
  });
}
