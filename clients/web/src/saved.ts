/** What this browser keeps between visits. Each value carries its format's version. */

const VERSION = 1;

// Storage can be full or forbidden. The page then works on, and forgets when it closes.
const unsaved = new Map<string, string | null>();

export function load(key: string): Record<string, unknown> | undefined {
  try {
    const text = unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(key);
    const value = JSON.parse(text ?? "null");
    return value?.version === VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}

export function save(key: string, value: object | undefined): void {
  const text = value ? JSON.stringify({ version: VERSION, ...value }) : null;
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
}
