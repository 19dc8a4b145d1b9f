import { setText } from "../../viewer/dom.js";
import { bindLetters } from "../../viewer/keys.js";
import { after } from "./frames.js";
import { describeEvaluation, describeLoss } from "./narration.js";

/**
 * The engine's view of each move, and the way from one blunder to the next. Returns a function that shows a replay's
 * ply, or takes the marks off the board if that is null.
 * `drawPosition(frame)` puts a position on the board, which may be one that the game never reached.
 */
export function createGrades(root, choose, drawPosition) {
  const part = (selector) => root.querySelector(selector);
  let frames, size, blunders;
  let ply = 0;
  const targets = {
    next: () => blunders.find((other) => other > ply),
    previous: () => blunders.findLast((other) => other < ply),
  };
  const jump = (way) => targets[way]() && choose(targets[way]());

  function toggleBetter() {
    const frame = frames[ply];
    const wasShown = part(".better").ariaPressed === "true";
    if (!frame.grade?.better) return;
    choose(ply);
    if (wasShown) return;
    drawPosition({ ...after(frames[ply - 1], frame.grade.better.move, size), legal: [], turn: null });
    part(".board").classList.add("supposed");
    part(".better").ariaPressed = "true";
    setText(part(".better"), `Back to ${frame.move}`);
    setText(part(".verdict p"), `The board after ${frame.grade.better.move}, which was not played.`);
  }

  for (const way of Object.keys(targets)) part(`[data-blunder=${way}]`).addEventListener("click", () => jump(way));
  part(".better").addEventListener("click", toggleBetter);
  bindLetters({ n: () => jump("next"), p: () => jump("previous"), b: toggleBetter });

  return (replay, shown) => {
    ({ frames, size } = replay);
    ply = shown ?? ply;
    blunders = frames.filter(({ grade }) => grade?.blunder).map((frame) => frame.ply);
    const { grade, evaluation } = frames[shown] ?? {};
    setText(part(".blunders span"), `${blunders.length || "No"} ${blunders.length === 1 ? "blunder" : "blunders"}`);
    const better = grade?.better?.move;
    setText(part(".verdict p"), grade ? describeLoss(grade) : "");
    setText(part(".evaluation"), evaluation ? describeEvaluation(evaluation) : "");
    setText(part(".better"), better ? `Better: ${better}` : "");
    Object.assign(part(".better"), { hidden: !better, ariaPressed: "false" });
    part(".verdict").classList.toggle("blunder", Boolean(grade?.blunder));
    part(".board").classList.remove("supposed");
    for (const square of root.querySelectorAll(".square")) square.classList.toggle("best", square.dataset.square === better);
    for (const [way, target] of Object.entries(targets)) part(`[data-blunder=${way}]`).ariaDisabled = String(!target());
  };
}
