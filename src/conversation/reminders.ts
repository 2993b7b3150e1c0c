import { getByName } from '../runtime/get-by-name.js';
import type { RenderedPrompt } from '../runtime/render.js';
import type { RenderedReminder } from '../runtime/write/texts.js';
import { type History, instructionsOf, readHistory, visibleDialogue } from './history.js';
import type { Message } from './message.js';
import { type CountOptions, tokensOfEntries, tokensOfPrompt } from './tokens.js';
import type { ToolResult } from './tool-activity.js';
import { crossings, situationOf } from './triggers.js';

/** Plain JSON, so that it can be saved with the conversation. Its fields are not for callers to read. */
export interface ReminderState {
  readonly turn: number;
  readonly holding: readonly string[];
}

export interface ReminderOptions extends CountOptions {
  readonly prompt: RenderedPrompt;
  /** What the previous call returned. Without it, every trigger that holds fires. */
  readonly state?: ReminderState | undefined;
  /** The size of the request, when the provider has told you. It replaces the count. */
  readonly usedTokens?: number;
  /** Replaces the default test: the format's mark of failure or, where it has none, the opening word "error". */
  readonly isFailure?: (result: ToolResult) => boolean;
}

/** Content for a user message in every format but OpenAI Responses, which takes its `text`. */
type TextBlock = {
  type: 'text';
  text: string;
};

/** The reminders whose triggers have crossed their thresholds since the call that returned `state`. */
export function dueReminders(
  messages: readonly Message[],
  options: ReminderOptions,
): { names: string[]; blocks: TextBlock[]; state: ReminderState } {
  const { prompt, state = { turn: 0, holding: [] } } = options;
  const history = readHistory(messages);
  let { usedTokens } = options;
  const countOnce = (): number => {
    usedTokens ??= tokensOfRequest(history, options);
    return usedTokens;
  };
  const situation = situationOf(history, countOnce, options.isFailure);

  const holding: string[] = [];
  const due = new Set<RenderedReminder>();
  for (const reminder of prompt.reminders) {
    for (const [kind, crossedInTurn] of Object.entries(crossings(reminder.trigger ?? {}, situation))) {
      if (crossedInTurn === undefined) continue;
      const key = `${kind} ${reminder.name}`;
      holding.push(key);
      if (!state.holding.includes(key) || crossedInTurn > state.turn) due.add(reminder);
    }
  }
  return {
    names: [...due].map((reminder) => reminder.name),
    blocks: [...due].map(reminderBlock),
    state: { turn: situation.turn, holding },
  };
}

/** One reminder, whatever its trigger. Throws if the prompt has none of that name. */
export function getReminder(prompt: RenderedPrompt, name: string): TextBlock {
  return reminderBlock(getByName(prompt.reminders, name, 'reminder'));
}

function reminderBlock({ text }: RenderedReminder): TextBlock {
  return { type: 'text', text: `<system-reminder>\n${text}${text.endsWith('\n') ? '' : '\n'}</system-reminder>` };
}

function tokensOfRequest(history: History, options: ReminderOptions): number {
  const { system, tools } = tokensOfPrompt(options.prompt, history, options);
  return system + tools + tokensOfEntries([...instructionsOf(history), ...visibleDialogue(history)], options);
}
