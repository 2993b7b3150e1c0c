export type { Environment, EnvironmentOptions } from './node/environment.js';
export { readEnvironment } from './node/environment.js';
