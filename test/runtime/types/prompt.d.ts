declare const agent: import('promptc/runtime').Agent<
  ({ CWD: string } | { KIMI_WORK_DIR: string }) & { TICKET?: string },
  { has_git?: boolean; model?: 'claude' | 'gpt-5' }
>;
export default agent;
