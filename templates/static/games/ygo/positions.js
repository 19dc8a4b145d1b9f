export const PLAYERS = ["Player 1", "Player 2"];

/** Whether the frame starts a later attempt at a puzzle. */
export function isRestart({ decision }) {
  return decision?.tool === "restart";
}

/** The frames with whole sides, as a page holds only the keys that changed, and with their attempt's number. */
export function wholeFrames(frames) {
  let sides = [{}, {}];
  let attempt = 1;
  return frames.map((frame) => {
    if (isRestart(frame)) attempt += 1;
    sides = sides.map((side, seat) => ({ ...side, ...frame.sides[seat] }));
    return { ...frame, sides, attempt };
  });
}

export function highestLife(frames) {
  return frames.reduce((most, { sides }) => Math.max(most, sides[0].lp, sides[1].lp), 1);
}
