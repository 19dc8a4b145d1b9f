export const PLAYERS = ["Player 1", "Player 2"];

/** The frames with whole sides: a page holds only the keys that changed. */
export function wholeFrames(frames) {
  let sides = [{}, {}];
  return frames.map((frame) => {
    sides = sides.map((side, seat) => ({ ...side, ...frame.sides[seat] }));
    return { ...frame, sides };
  });
}

export function highestLife(frames) {
  return frames.reduce((most, { sides }) => Math.max(most, sides[0].lp, sides[1].lp), 1);
}
