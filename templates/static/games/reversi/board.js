import { element } from "../../viewer/dom.js";
import { SIDES } from "./narration.js";

/** Fill `root` with squares, and return a function that draws a frame on them. Rank 1 is the bottom row. */
export function createBoard(root, size) {
  const squares = [];
  root.replaceChildren();
  root.setAttribute("role", "table");
  root.setAttribute("aria-label", "Board");
  for (let rank = size; rank >= 1; rank--) {
    const row = element("div", "rank-row");
    row.setAttribute("role", "row");
    for (const file of "abcdefgh".slice(0, size)) {
      const square = element("div", "square");
      square.setAttribute("role", "cell");
      square.dataset.square = file + rank;
      if (file === "a") square.append(coordinate("rank", rank));
      if (rank === 1) square.append(coordinate("file", file));
      squares.push(square);
      row.append(square);
    }
    root.append(row);
  }
  return (frame, animate) => {
    root.dataset.turn = frame.turn ?? "";
    squares.forEach((square, index) => drawSquare(square, frame.board[index], frame, animate));
  };
}

function coordinate(kind, text) {
  const label = element("span", `coordinate ${kind}`);
  label.dataset.label = text;
  label.setAttribute("aria-hidden", "true");
  return label;
}

function drawSquare(square, side, frame, animate) {
  const name = square.dataset.square;
  const legal = frame.legal.includes(name);
  const before = square.dataset.disc;
  square.classList.toggle("legal", legal);
  square.classList.toggle("last", name === frame.move);
  square.classList.toggle("flipped", frame.flips.includes(name));
  square.setAttribute("aria-label", `${name}, ${SIDES[side] ?? (legal ? "legal move" : "empty")}`);
  if (side === before) return;
  square.dataset.disc = side;
  square.querySelector(".disc")?.remove();
  if (!SIDES[side]) return;
  const disc = element("span", `disc ${side}`);
  if (animate) {
    disc.classList.add(SIDES[before] ? "turning" : "placing");
    disc.style.setProperty("--distance", frame.flips.includes(name) ? distance(name, frame.move) : 0);
  }
  square.append(disc);
}

function distance(one, other) {
  return Math.max(...[0, 1].map((axis) => Math.abs(one.charCodeAt(axis) - other.charCodeAt(axis))));
}
