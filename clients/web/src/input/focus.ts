/** Keeps the keyboard's place when what had the focus goes, as after a move or on another page. */

export function keepFocus(): void {
  let around: Element[] = [];
  addEventListener("focusin", (event) => {
    around = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  new MutationObserver(() => {
    const [focused] = around;
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const survivor = around.find((each) => each.isConnected && each.closest("main"));
    focusQuietly(survivor ?? document.querySelector("main"));
  }).observe(document.body, { subtree: true, childList: true });
}

/** Tab then goes on from there, and a screen reader reads from there. */
export function focusQuietly(region: Element | null): void {
  if (!(region instanceof HTMLElement)) return;
  if (region.tabIndex < 0) region.tabIndex = -1;
  region.focus({ preventScroll: true });
}
