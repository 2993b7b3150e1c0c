import { stringify } from 'smol-toml';
import type { Span } from '../../base/source-file.js';
import { messageOf } from '../../base/wording.js';
import { escapeMatches, generated, type Segment, type TargetContext } from '../../compiler/model.js';
import { type Settings, settingSegment } from './settings-text.js';

/** Backslashes, control characters but for tab and line feed, and a quote that would help to close the string. */
const NEEDS_ESCAPE = /\\|[^\t\n -~\u0080-\uffff]|(?<="")"|"$/g;

function escaped(character: string): string {
  return character === '\x7f' ? '\\u007f' : JSON.stringify(character).slice(1, -1);
}

/** The library would put the prompt on one line, where no one could read or review it. */
function multilineString(key: string, segments: readonly Segment[], at: Span): Segment[] {
  return [
    generated(`${key} = """\n`, at),
    ...escapeMatches(segments, NEEDS_ESCAPE, escaped, at),
    generated('"""\n', at),
  ];
}

/** The settings, and the prompt under `promptKey`. Tables come last, since all that follows one belongs to it. */
export function tomlSegments(settings: Settings, promptKey: string, context: TargetContext): Segment[] {
  const values: Segment[] = [];
  const tables: Segment[] = [];
  for (const [key, setting] of Object.entries(settings)) {
    if (setting.value === null) continue;
    try {
      const text = stringify({ [key]: setting.value });
      if (text.startsWith('[')) tables.push(generated('\n', setting.at), settingSegment(text, [key], setting));
      else values.push(settingSegment(text, [key], setting));
    } catch (error) {
      const message = `TOML cannot hold this \`${key}\`: ${messageOf(error)}`;
      context.report({ code: 'target-invalid', at: setting.at, message, help: 'remove the empty item' });
    }
  }
  return [...values, ...multilineString(promptKey, context.prompt.segments, context.options.keyAt), ...tables];
}

/** What `tomlSegments` wrote, less the prompt. */
export function withoutPrompt(toml: string, promptKey: string): string {
  return toml.replace(new RegExp(`^${promptKey} = """\\n[\\s\\S]*?"""\\n`, 'm'), '');
}
