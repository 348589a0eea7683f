/** What a player has typed and not sent, which is still there when they come back to its page. */

const drafts = new Map<string, string>();

export const hasDraft = (name: string) => Boolean(drafts.get(name));

export function forgetDraft(name: string): void {
  drafts.delete(name);
}

/** For an input that holds the draft of that name. */
export function draftOf(name: string) {
  return {
    restore(input: HTMLInputElement | null) {
      if (input && !input.value) input.value = drafts.get(name) ?? "";
    },
    keep({ currentTarget }: { currentTarget: HTMLInputElement }) {
      drafts.set(name, currentTarget.value);
    },
  };
}
