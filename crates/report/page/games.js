// Steps through the games of a report. Each option of the list holds one game: see `src/games.rs`.

const list = /** @type {HTMLSelectElement} */ (document.getElementById("game"));
const slider = /** @type {HTMLInputElement} */ (document.getElementById("turn"));
const board = /** @type {HTMLElement} */ (document.getElementById("board"));
const caption = /** @type {HTMLElement} */ (document.getElementById("caption"));
const columns = Number(board.dataset.columns);
const tiles = String(board.dataset.tiles).split(" ");
const ZERO = "0".charCodeAt(0);
/** @type {Record<string, string>} */
const MOVES = { u: "up", r: "right", d: "down", l: "left" };

/** @type {string[]} */
let turns = [];

/** @param {string} character */
function cellOf(character) {
  const code = character.charCodeAt(0) - ZERO;
  const cell = document.createElement("div");
  if (code > 0) {
    cell.textContent = tiles[code];
    cell.style.background = `hsl(${55 - 14 * Math.log2(Number(tiles[code]) / 2)} 80% 78%)`;
    cell.style.fontSize = `${120 / columns / Math.max(4, tiles[code].length)}cqw`;
  }
  return cell;
}

function show() {
  const game = list.selectedOptions[0].dataset;
  const [codes, score, letter] = turns[slider.valueAsNumber].split(",");
  const moves = Number(game.skipped) + slider.valueAsNumber;
  board.replaceChildren(...[...codes].map(cellOf));
  const next = letter ? `It plays ${MOVES[letter]}.` : game.end;
  caption.textContent = `Moves: ${moves.toLocaleString("en")}. Score: ${Number(score).toLocaleString("en")}. ${next}`;
}

function choose() {
  turns = String(list.selectedOptions[0].dataset.frames).split(" ");
  slider.max = String(turns.length - 1);
  slider.value = slider.max;
  show();
}

/** @param {number} moves */
function step(moves) {
  slider.stepUp(moves);
  show();
}

board.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
list.addEventListener("change", choose);
slider.addEventListener("input", show);
document.getElementById("back")?.addEventListener("click", () => step(-1));
document.getElementById("on")?.addEventListener("click", () => step(1));
choose();
