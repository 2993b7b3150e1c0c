const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

/** `/` goes to the agent filter. From there and in the list, the arrows choose an agent. */
export function handleKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || !(target instanceof HTMLElement)) return;
  if (key === '/' && !target.matches('input[type=search], select')) {
    event.preventDefault();
    document.querySelector<HTMLElement>('input[name=find]')?.focus();
  }
  const step = STEPS[key];
  if (!step || !target.closest('.agents')) return;
  event.preventDefault();
  const links = [...document.querySelectorAll<HTMLElement>('.agents a')];
  const next = links[links.indexOf(target) + step];
  next?.focus();
  next?.click();
}
