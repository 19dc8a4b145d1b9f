import { PASS, countsOf, isOver, legalMoves, play, startOf } from "./rules.js";

/** Each ply is a turn, a pass too, so Black has the odd ones. */
export const positionOf = ({ board, ply }, size) => ({ size, board, turn: ply % 2 ? "W" : "B" });

function frameOf(position, ply, side, move) {
  const { board, flips = [] } = position;
  const turn = isOver(position) ? null : position.turn;
  return { ply, side, move, flips, seconds: null, board, turn, legal: legalMoves(position), counts: countsOf(position) };
}

/** The frame after a move, or null if it is not legal. */
export function after(frame, move, size) {
  const before = positionOf(frame, size);
  const position = play(before, move);
  return position && frameOf(position, frame.ply + 1, before.turn, move);
}

/** The start and a frame for each move, up to the first that is null or not legal. */
export function framesOf(size, moves) {
  const frames = [frameOf(startOf(size), 0, null, null)];
  for (const move of moves) {
    const closed = frames.slice(-2).every((frame) => frame.move === PASS); // Two passes end a record.
    const next = move && !closed && after(frames.at(-1), move, size);
    if (!next) break;
    frames.push(next);
  }
  return frames;
}

export function replayOf(size, frames, winner = null, forfeit = false) {
  if (winner) Object.assign(frames.at(-1), { turn: null, legal: [] });
  return { size, frames, winner, forfeit, blunderDiscs: null };
}

/** The whole replay, from the little that a page holds: see `packed` in frames.py. */
export function unpack({ size, moves, seconds, words, grades, evaluations, winner, forfeit, blunderDiscs }) {
  const frames = framesOf(size, moves.split(" "));
  for (const frame of frames) Object.assign(frame, { seconds: seconds[frame.ply - 1] ?? null }, words[frame.ply]);
  evaluations.forEach(([discs, exact], ply) => (frames[ply].evaluation = { discs, exact: Boolean(exact) }));
  for (const [ply, loss, exact, blunder, forced, better] of grades) {
    frames[ply].grade = { loss, exact: Boolean(exact), blunder: Boolean(blunder), forced: Boolean(forced) };
    if (better) frames[ply].grade.better = { move: better, flips: after(frames[ply - 1], better, size).flips };
  }
  return { ...replayOf(size, frames, winner, forfeit), blunderDiscs };
}
