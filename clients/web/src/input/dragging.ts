/** Dragging a card from the hand onto the table. */

const SLOP_PIXELS = 12;

/** Call it as the pointer goes down. It is a drop if the card is let go most of its height higher. */
export function dragUpwards(down: PointerEvent, onDrop: () => void): void {
  const card = down.currentTarget as HTMLElement;
  if (down.button || !down.isPrimary) return;
  const drag = new AbortController();
  const { signal } = drag;
  const isFarEnough = ({ clientY }: PointerEvent) =>
    down.clientY - clientY > card.offsetHeight * 0.7;

  function follow(move: PointerEvent) {
    const [x, y] = [move.clientX - down.clientX, move.clientY - down.clientY];
    if (!card.dataset.drag && Math.hypot(x, y) < SLOP_PIXELS) return;
    card.dataset.drag = isFarEnough(move) ? "over-table" : "held";
    card.style.transform = `translate(${x}px, ${y}px)`;
  }
  function end(up: PointerEvent) {
    drag.abort();
    const isDrop = Boolean(card.dataset.drag) && up.type === "pointerup" && isFarEnough(up);
    delete card.dataset.drag;
    card.style.transform = "";
    if (!isDrop) return;
    // A mouse clicks as it is let go, which would put the card back.
    const click = new AbortController();
    addEventListener("click", (event) => event.stopPropagation(), {
      capture: true,
      signal: click.signal,
    });
    setTimeout(() => click.abort());
    if (card.isConnected) onDrop();
  }
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}
