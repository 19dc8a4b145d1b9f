import { follow } from "./stream.js";

const part = (id) => document.getElementById(id);
const shownNames = [...part("pairing").querySelectorAll("bdi")].map((name) => name.textContent);
let frames = Number(part("watched").dataset.frames);
const wasOver = !part("verified").hidden;
let firstNames = null;

function hear({ replay, status, over, names }) {
  firstNames ??= over ? shownNames : names;
  // The seats are no longer blind, or a new game has taken this one's place.
  if (String(names) !== String(firstNames) || replay.frames.length < frames) {
    stop();
    history.replaceState(history.state, "", location.pathname);
    location.reload();
    return;
  }
  frames = replay.frames.length;
  document.dispatchEvent(new CustomEvent("replay", { detail: replay }));
  part("live-status").textContent = status;
  part("verified").hidden = !over;
  part("on-air").hidden = over;
  if (over) {
    part("secrecy")?.remove();
    stop();
  }
}

// A viewer follows the game only from its last frame.
if (!location.hash) {
  history.replaceState(history.state, "", `#ply-${frames - 1}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

const stop = wasOver ? () => {} : follow(part("watched").dataset.events, hear);
