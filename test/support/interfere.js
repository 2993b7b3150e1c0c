import { fileURLToPath } from 'node:url';

const INTERFERE = fileURLToPath(new URL('interfere.cjs', import.meta.url));

/** Builds in a process whose file system follows the rules of interfere.cjs. */
export const buildWith = (app, rules, platform) =>
  app.json('build', { node: ['--require', INTERFERE], env: { INTERFERE: JSON.stringify({ rules, platform }) } });
