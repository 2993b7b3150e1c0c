export type { Environment, EnvironmentOptions } from './read-environment.js';
export { readEnvironment } from './read-environment.js';
