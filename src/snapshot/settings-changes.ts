import type { Baseline, Snapshot } from './baseline.js';
import type { TextChange } from './edits.js';

/** What a target's file says beside the prompt: all of an agent file, or else its frontmatter. */
function settingsIn(path: string, content: string): string {
  return (/\.ya?ml$/.test(path) ? content : (/^---\n([\s\S]*?\n)---\n/.exec(content)?.[1] ?? '')).trimEnd();
}

/** A tool that an agent is granted changes no fragment, and a reviewer has to see it all the same. */
export function settingsChanges({ built, locked }: Snapshot, baseline: Baseline): TextChange[] {
  const oldFiles = baseline.agents.get(built.name)?.outputs ?? [];
  return built.outputs.flatMap(({ path, content, prompt, at }, index): TextChange[] => {
    const old = oldFiles.find((file) => file.path === path);
    if (!old || old.hash === locked.outputs[index]?.hash || content === prompt.text) return [];
    const oldContent = baseline.outputOf(old);
    const [before = '', text = ''] = [oldContent ?? content, content].map((each) => settingsIn(path, each));
    const after = { text, segments: [{ kind: 'generated', text, origin: at } as const] };
    return before === text
      ? []
      : [{ agent: built.name, file: at.source.path, before, after, tokenDelta: 0, isSetting: true }];
  });
}
