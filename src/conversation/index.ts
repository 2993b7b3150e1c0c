export { type Advice, type AdviceOptions, advise } from './advise.js';
export { type CompactOptions, compact } from './compact.js';
export { type MaskOptions, maskToolResults } from './mask.js';
export { dueReminders, getReminder, type ReminderOptions, type ReminderState } from './reminders.js';
