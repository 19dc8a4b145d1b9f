/** On the check page: a verdict and a viewer for the visitor's own record. */
import { setText } from "../../viewer/dom.js";
import { Unreadable, bindIntake } from "../../viewer/intake.js";
import { SIDES } from "./narration.js";
import { readRecord, seatName } from "./record.js";
import { blankReplay, viewer } from "./replay.js";
import { report, reportVerdict } from "./report.js";
import { judgeTranscript } from "./transcript.js";
import { judge } from "./verdict.js";

const box = document.getElementById("proof");
// A transcript may start with a [Tag "line"].
const isJson = (text) => /^\s*(\{|\[\s*[{[\]"\d])/.test(text);

function show(replay, record, ply) {
  for (const side of Object.keys(SIDES)) setText(viewer.root.querySelector(`[data-player=${side}] .seat`), seatName(record, side) || SIDES[side]);
  viewer.open(replay, ply);
}

bindIntake(document.getElementById("intake"), async (name, read) => {
  try {
    const text = await read();
    const record = isJson(text) ? readRecord(text) : null;
    const verdict = record ? judge(record) : judgeTranscript(text);
    const notes = record ? [] : ["A transcript counts ranks from the top; this board counts them from the bottom, as records do."];
    if (verdict.more) notes.push("This is the first of several games. Paste another to check it.");
    reportVerdict(box, verdict, name, ...notes);
    show(verdict.replay, record ?? {}, verdict.errors[0]?.ply ?? Infinity);
  } catch (error) {
    report(box, "caution", `Could not check ${name}.`, error.message);
    show(blankReplay(), {}, 0);
    if (!(error instanceof Unreadable)) throw error;
  }
  box.scrollIntoView({ block: "nearest" });
});
