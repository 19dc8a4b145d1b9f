/**
 * The rules of Reversi. A position is `{ size, board, turn }`: `board` has a B, a W or a dot for each square, from the
 * top left. Squares are named as in records, where rank 1 is the bottom row.
 */
export const SIZES = [4, 6, 8];
export const PASS = "pass";
export const FILES = "abcdefgh";
const DIRECTIONS = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];

export const other = (side) => (side === "B" ? "W" : "B");
export const nameOf = (index, size) => FILES[index % size] + (size - Math.floor(index / size));
export const indexOf = (name, size) => (size - Number(name[1])) * size + FILES.indexOf(name[0]);

export function startOf(size) {
  const margin = ".".repeat((size / 2 - 1) * (size + 1));
  return { size, board: `${margin}WB${".".repeat(size - 2)}BW${margin}`, turn: "B" };
}

/** The square or pass that `text` names in any letter case, or null. */
export function parseMove(text, size) {
  const name = text.trim().toLowerCase().replace(/^(.)0+/, "$1");
  return name === PASS || new RegExp(`^[${FILES.slice(0, size)}][1-${size}]$`).test(name) ? name : null;
}

function flipsAt({ size, board, turn }, index) {
  if (board[index] !== ".") return [];
  const within = (line) => line >= 0 && line < size;
  const flips = [];
  for (const [down, across] of DIRECTIONS) {
    const run = [];
    for (let row = Math.floor(index / size) + down, file = (index % size) + across; within(row) && within(file); row += down, file += across) {
      const disc = board[row * size + file];
      if (disc === turn) flips.push(...run);
      if (disc !== other(turn)) break;
      run.push(row * size + file);
    }
  }
  return flips;
}

export function legalMoves(position) {
  return [...position.board].flatMap((_, index) => (flipsAt(position, index).length ? [nameOf(index, position.size)] : []));
}

export const mustPass = (position) => ![...position.board].some((_, index) => flipsAt(position, index).length);
export const isOver = (position) => mustPass(position) && mustPass({ ...position, turn: other(position.turn) });

/** The position after a square or a pass, with its `flips`; null if that is not legal. */
export function play(position, move) {
  const { size, board, turn } = position;
  if (move === PASS) return mustPass(position) ? { size, board, turn: other(turn), flips: [] } : null;
  const flips = flipsAt(position, indexOf(move, size));
  if (!flips.length) return null;
  const cells = [...board];
  for (const index of [indexOf(move, size), ...flips]) cells[index] = turn;
  return { size, board: cells.join(""), turn: other(turn), flips: flips.map((index) => nameOf(index, size)) };
}

export function countsOf({ board }) {
  return { B: board.split("B").length - 1, W: board.split("W").length - 1 };
}

/** B, W or "draw" once the game is over, and null until then. */
export function winnerOf(position) {
  if (!isOver(position)) return null;
  const { B, W } = countsOf(position);
  return B === W ? "draw" : B > W ? "B" : "W";
}
