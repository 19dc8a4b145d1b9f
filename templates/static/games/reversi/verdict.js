import { endingOf } from "./ending.js";
import { framesOf, positionOf, replayOf } from "./frames.js";
import { SIDES, listed } from "./narration.js";
import { annotate, sayOf, sideOf } from "./record.js";
import { PASS, nameOf, other, parseMove } from "./rules.js";

const tidy = (name) => name.trim().toLowerCase().slice(0, 16);
const differs = (claimed, truth) => claimed != null && claimed !== truth;

/**
 * Replay a record: its `replay` as far as the moves are legal, and its `errors` as `{ code, message, ply }`.
 * The codes are those of `ladder verify`, which also checks clocks, seats, spending, openings and bots.
 */
export function judge(record) {
  const { size, history } = record;
  const frames = framesOf(size, history.map(({ move }) => parseMove(move, size)));
  const errors = [];
  const fault = (code, message, ply = null) => errors.push({ code, message, ply });
  annotate(frames, record);
  checkPlies(record, frames, fault);
  let ending = {};
  if (frames.length <= history.length) refuse(record, frames.at(-1), fault);
  else {
    checkPosition(record, frames, fault);
    ending = endingOf(record, frames.at(-1), fault);
    checkForecasts(record, frames, fault);
    if (record.summary) checkSummary(record.summary, frames, ending, fault);
  }
  return { errors, replay: { ...replayOf(size, frames, ending.winner, ending.forfeit), say: sayOf(record) } };
}

function checkPlies({ history }, frames, fault) {
  for (const { ply, side, move, flips } of frames.slice(1)) {
    const entry = history[ply - 1];
    const claimed = entry.flips.map(tidy);
    if (sideOf(entry.side) !== side) fault("side", `claims that ${entry.side.slice(0, 16)} moved, but it was ${SIDES[side]}'s turn`, ply);
    if (JSON.stringify(claimed.toSorted()) !== JSON.stringify(flips.toSorted())) {
      fault("flips", `claims that ${move} flips ${listed(claimed)}, but it flips ${listed(flips)}`, ply);
    }
  }
}

function refuse({ size, history }, { ply, turn, legal }, fault) {
  const move = tidy(history[ply].move);
  const choices = `(legal: ${listed(legal)})`;
  if (!parseMove(move, size)) fault("invalid-move", `'${move}' is not a square of this board ${choices}`, ply + 1);
  else if (!turn) fault("illegal-move", `claims ${move}, but the game was over`, ply + 1);
  else if (!legal.length) fault("pass", `claims ${move}, but ${SIDES[turn]} had no move and must pass`, ply + 1);
  else fault(move === PASS ? "pass" : "illegal-move", `${move} is not legal for ${SIDES[turn]} ${choices}`, ply + 1);
}

function checkPosition(record, frames, fault) {
  const { size, cells, history } = record;
  const last = frames.at(-1);
  const wrong = cells.flatMap((cell, index) => (cell.toUpperCase() === last.board[index] ? [] : [`${nameOf(index, size)} as ${cell.slice(0, 16)} (truly ${last.board[index]})`]));
  if (cells.length !== size * size) fault("board", `“cells” has ${cells.length} squares, but the board has ${size * size}`);
  else if (wrong.length) fault("board", `the final board claims ${listed(wrong.slice(0, 4))}${wrong.length > 4 ? `, and ${wrong.length - 4} more` : ""}`);
  if (!last.legal.length && (last.turn || frames.slice(-2).some(({ move }) => move !== PASS))) {
    fault("pass", `the history stops here, but ${last.turn ? `${SIDES[last.turn]} must pass` : "a finished game ends with two passes"}`, last.ply + 1);
    return;
  }
  // At the end, Reversi Bench leaves the turn with the side that placed the last disc.
  const turn = last.turn ?? other(positionOf(last, size).turn);
  if (differs(sideOf(record.turn), turn)) fault("turn", `“turn” claims ${record.turn}, but it is ${turn}`);
  const placed = frames.findLast(({ move }) => move !== PASS).ply;
  const [claimed, truth] = [record.lastMove, history[placed - 1]].map(inWords);
  if ("lastMove" in record && claimed !== truth) fault("last-move", `“lastMove” claims ${claimed}, but it was ${truth}`, placed || null);
}

function inWords(entry) {
  return entry ? `${sideOf(entry.side)} ${tidy(entry.move)} flipping ${listed(entry.flips.map(tidy).sort())}` : "no move";
}

function checkForecasts({ history, protocol }, frames, fault) {
  const free = protocol?.confidenceAfter;
  let played = 0;
  for (const { ply, move, confidence } of frames.slice(1)) {
    const placed = move !== PASS;
    played += placed;
    if (placed && differs(history[ply - 1].ply, played)) fault("confidence", `claims to be played move ${history[ply - 1].ply}, but is move ${played}`, ply);
    if (confidence && !isForecast(confidence)) fault("confidence", "the forecast is not three percentages that sum to 100", ply);
    if (free != null && Boolean(confidence) !== (placed && played > free)) {
      fault("confidence", `has ${confidence ? "a" : "no"} forecast, but the protocol asks for them from move ${free + 1}`, ply);
    }
  }
}

function isForecast({ win, draw, loss }) {
  return [win, draw, loss].every((share) => typeof share === "number" && share >= 0 && share <= 100) && Math.abs(win + draw + loss - 100) < 1e-6;
}

function checkSummary(summary, frames, { winner, truth }, fault) {
  const { ply, counts } = frames.at(-1);
  const { score } = summary;
  const passes = frames.filter(({ move }) => move === PASS).length;
  if ("winner" in summary && sideOf(summary.winner) !== winner) fault("summary-winner", `the summary claims the winner is ${summary.winner ?? "nobody"}, but ${truth}`);
  if (score != null && (score.B !== counts.B || score.W !== counts.W)) {
    fault("summary-score", `the summary claims a score of ${score.B}–${score.W}, but the replay ends ${counts.B}–${counts.W}`);
  }
  for (const [subject, claimed, number] of [["moves", summary.moves, ply], ["passes", summary.passes, passes], ["played moves", summary.playedMoves, ply - passes]]) {
    if (differs(claimed, number)) fault("summary-moves", `the summary claims ${claimed} ${subject}, but there are ${number}`);
  }
}
