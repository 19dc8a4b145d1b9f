/** Standard Othello transcripts, such as f5d6c3. They count ranks from the top, and records from the bottom. */
import { Unreadable } from "../../viewer/intake.js";
import { after, framesOf, positionOf, replayOf } from "./frames.js";
import { SIDES, listed } from "./narration.js";
import { PASS, winnerOf } from "./rules.js";

const SIZE = 8;
const OPENING_MOVES = 4;
const TOKEN = /(?<pass>pass|pa|ps|--+|@@)|(?<square>[a-h][ \t]*[1-8](?!\d))|\d+[.):]+|\d+(?=\s)|[\s,;.|/"'-]|(?<bad>\w{1,12}|.)/gu;
const COMMENT = /^\s*\[.*\]\s*$|#.*$/;
const RESULT = /(?<![a-z\d])(?<![a-h] )\d{1,2}[-–]\d{1,2}\s*$/;

const mirrored = (name) => name[0] + (SIZE + 1 - Number(name.at(-1)));
export const placedIn = (frames) => frames.map(({ move }) => move).filter((move) => move && move !== PASS);
export const transcriptOf = (frames) => placedIn(frames).map(mirrored).join("");

/** The verdict on a transcript's first game, as `judge` gives it; `more` says that other games follow. */
export function judgeTranscript(text) {
  const lines = text.normalize("NFKC").toLowerCase().split("\n");
  let frames = framesOf(SIZE, []);
  const verdict = (errors, more) => ({ errors, more, replay: replayOf(SIZE, frames, errors.length ? null : winnerOf(positionOf(frames.at(-1), SIZE))) });
  for (const [index, line] of lines.entries()) {
    const tokens = tokensIn(line);
    const extended = extend(frames, tokens);
    if (extended.error && frames.length > 1 && opensGame(tokens)) return verdict([], true);
    frames = extended.frames;
    if (!extended.error) continue;
    if (frames.length === 1 && extended.error.code === "invalid-move") break;
    return verdict([{ ...extended.error, message: `line ${index + 1}: ${extended.error.message}`, ply: frames.length }]);
  }
  if (frames.length === 1) throw new Unreadable("This is neither a record nor a transcript. A record is JSON, and a transcript looks like f5d6c3.");
  return verdict([]);
}

function tokensIn(line) {
  const tokens = [...line.replace(COMMENT, "").replace(RESULT, "").trim().matchAll(TOKEN)];
  return tokens.map(({ groups }) => groups).filter(({ pass, square, bad }) => pass || square || bad);
}

const opensGame = (tokens) => tokens.length >= OPENING_MOVES && !extend(framesOf(SIZE, []), tokens.slice(0, OPENING_MOVES)).error;

/** A transcript may leave its passes out. */
function extend(before, tokens) {
  const frames = [...before];
  const stop = (code, message) => ({ frames, error: { code, message } });
  for (const { pass, square, bad } of tokens) {
    if (bad) return stop("invalid-move", `'${bad}' is not a move; write squares from a1 to h8, as in f5d6c3`);
    const { turn, legal } = frames.at(-1);
    if (!turn && square) return stop("illegal-move", `${square} comes after the end of the game`);
    if (turn && !legal.length) frames.push(after(frames.at(-1), PASS, SIZE));
    if (pass && !legal.length) continue;
    const last = frames.at(-1);
    const next = square && after(last, mirrored(square), SIZE);
    if (!next) return stop("illegal-move", `${square ?? PASS} is not legal for ${SIDES[last.turn]} (legal: ${listed(last.legal.map(mirrored))})`);
    frames.push(next);
  }
  return { frames };
}
