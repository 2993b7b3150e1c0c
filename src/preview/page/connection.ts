const RETRY_MS = 1000;

/** Calls `onBuild` on connecting and after each build, and `onLoss` each time the server cannot be reached. */
export function followBuilds(onBuild: () => void, onLoss: () => void): void {
  let events: EventSource | undefined;
  let retry: number | undefined;
  const connect = (): void => {
    events?.close();
    window.clearTimeout(retry);
    // A browser allows six connections to a host, and a hidden tab should cost the watcher nothing.
    if (document.hidden) return;
    events = new EventSource('events');
    events.onmessage = onBuild;
    events.onerror = (): void => {
      // The browser's own retry gives up for good on an answer that is not a stream.
      events?.close();
      retry = window.setTimeout(connect, RETRY_MS);
      onLoss();
    };
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}
