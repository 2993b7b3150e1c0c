export { needsEscape, recognize } from '../2-link/recognize.js';
