// The values that were typed, by agent. They can be long and private, so they stay out of the address.

const typed = new Map<string, string>();

export function typedValuesOf(agent: string): string {
  try {
    return typed.get(agent) ?? sessionStorage.getItem(`values ${agent}`) ?? '';
  } catch {
    return '';
  }
}

export function keepTypedValues(agent: string, json: string): void {
  typed.set(agent, json);
  try {
    sessionStorage.removeItem(`values ${agent}`);
    sessionStorage.setItem(`values ${agent}`, json);
  } catch {
    // The storage is full, or a frame may not use it. The values then last until the page is reloaded.
  }
}
