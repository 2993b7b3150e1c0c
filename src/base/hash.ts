import { hash } from 'node:crypto';

/** The first 128 bits of SHA-256, in hex. */
export function hashOf(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32);
}
