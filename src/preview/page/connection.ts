import { HEARTBEAT_MS } from '../api.js';

const RETRY_MS = 1000;
const LONGEST_SILENCE_MS = 4 * HEARTBEAT_MS;

/** Calls `onBuild` on connecting and after each build, and `onLoss` each time the server is gone or falls silent. */
export function followBuilds(onBuild: () => void, onLoss: () => void): void {
  let events: EventSource | undefined;
  let timer: number | undefined;
  const after = (delay: number, action: () => void): void => {
    window.clearTimeout(timer);
    timer = window.setTimeout(action, delay);
  };
  const lose = (): void => {
    // The browser's own retry gives up for good on an answer that is not a stream.
    events?.close();
    after(RETRY_MS, connect);
    onLoss();
  };
  const connect = (): void => {
    events?.close();
    window.clearTimeout(timer);
    // A browser allows six connections to a host, and a hidden tab should cost the watcher nothing.
    if (document.hidden) return;
    after(LONGEST_SILENCE_MS, lose);
    events = new EventSource('events');
    events.onerror = lose;
    events.onmessage = ({ data }): void => {
      after(LONGEST_SILENCE_MS, lose);
      if (data === 'build') onBuild();
    };
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}
