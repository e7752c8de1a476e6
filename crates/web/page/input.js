// Decides whether a key is for the board or for the control that has the focus, and reads swipes.

/** @typedef {import("./calls.js").Move} Move */

const SHORTEST_SWIPE = 24;
/** @type {Record<string, Move | undefined>} */
export const ARROW_KEYS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };
/** @type {Record<string, Move | undefined>} By position, so that it is ZQSD on AZERTY. */
const WASD = { KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left" };

/** Whether the focus is only where the last click or touch has left it. */
let isLeftByPointer = false;
addEventListener("pointerdown", () => (isLeftByPointer = true), true);
addEventListener("keydown", (event) => (isLeftByPointer &&= event.key !== "Tab"), true);

/**
 * Hands keys to a board while it is in view. A control keeps the keys that it uses if the keyboard has brought
 * the focus to it, and a text field always does.
 * @param {HTMLElement} board
 * @param {(event: KeyboardEvent) => boolean} use returns whether the key meant anything
 */
export function onKey(board, use) {
  addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey || event.key === "Tab";
    if (board.closest("[hidden]") || target.closest("dialog") || isShortcut || target.matches("input[type=text], textarea")) return;
    if (isLeftByPointer && !board.contains(target) && target.matches("a, button, input, select, summary")) {
      board.focus({ preventScroll: true });
      if (event.key === " " || event.key === "Enter") event.preventDefault();
    } else if (target.matches("select, input[type=range]")) {
      return;
    }
    if (use(event)) event.preventDefault();
  });
}

/**
 * @param {HTMLElement} board
 * @param {(move: Move) => unknown} use
 */
function onSwipe(board, use) {
  // A browser would else take a swipe for a fling, and swallow the next tap to stop that.
  board.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  board.addEventListener("pointerdown", (start) => {
    // A cell that is a button keeps its click.
    if (start.target instanceof Element && start.target.closest("button:enabled")) return;
    board.setPointerCapture(start.pointerId);
    board.onpointerup = (end) => {
      board.onpointerup = null;
      const x = end.clientX - start.clientX;
      const y = end.clientY - start.clientY;
      if (Math.hypot(x, y) < SHORTEST_SWIPE) return;
      if (Math.abs(x) > Math.abs(y)) use(x > 0 ? "right" : "left");
      else use(y > 0 ? "down" : "up");
    };
  });
}

/**
 * The keys and swipes of a board that is played on.
 * @param {HTMLElement} board
 * @param {(move: Move) => unknown} play
 * @param {() => unknown} undo
 */
export function onMove(board, play, undo) {
  onSwipe(board, play);
  onKey(board, (event) => {
    const move = ARROW_KEYS[event.key] ?? WASD[event.code];
    if (move) play(move);
    else if (event.key === "Backspace") undo();
    else return false;
    return true;
  });
}
