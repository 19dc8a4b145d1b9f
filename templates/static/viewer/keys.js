const ACTIONS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last", " ": "play" };
const TYPING = "select, textarea, input:not([type=checkbox], [type=radio], [type=range])";

export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = ACTIONS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (document.querySelector("dialog[open]")) return;
    // A focused control keeps the keys that it needs for itself.
    const owners = action === "play" ? "button:not(.move), summary, [type=checkbox], [type=radio]" : "[type=range], [type=radio]";
    if (event.target.closest?.(`${owners}, ${TYPING}`)) return;
    event.preventDefault();
    actions[action]();
  });
}

/** A game's own shortcuts, by lower-case letter. */
export function bindLetters(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest?.(TYPING)) return;
    actions[event.key.toLowerCase()]?.();
  });
}
