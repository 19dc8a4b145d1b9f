/** A visitor's own file. It is read in the page, and goes nowhere. */
const MOST_BYTES = 8 << 20;
const HEAD_BYTES = 1 << 20;

/** Its message gives the cause and the fix. */
export class Unreadable extends Error {}

function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // Records start with ASCII, so a zero byte there means UTF-16 with no mark.
  if ((first === 0) !== (second === 0)) return first === 0 ? "utf-16be" : "utf-16le";
  return "utf-8";
}

async function decode(blob, fatal) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return new TextDecoder(encodingOf(bytes), { fatal }).decode(bytes).replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
}

function isEventLog(head) {
  try {
    return JSON.parse(head.trimStart().split("\n", 1)[0]).type === "config";
  } catch {
    return false;
  }
}

async function textOf(blob) {
  const refuse = (message) => () => Promise.reject(new Unreadable(message));
  const head = await decode(blob.slice(0, HEAD_BYTES), false).catch(refuse("It cannot be read. Choose a file, not a folder."));
  if (isEventLog(head)) throw new Unreadable("This is the record of a duel or a puzzle. Its rules core does not run in a browser, so check it with Ladder Bench: ladder verify FILE");
  if (blob.size > MOST_BYTES) throw new Unreadable(`It is over ${MOST_BYTES >> 20} MB, which no record is. Choose one game’s file.`);
  if (!head.trim()) throw new Unreadable("It is empty. Choose a record, or paste one.");
  return decode(blob, true).catch(refuse("It is not UTF-8 or UTF-16 text. Save it again as UTF-8."));
}

/** Call `take(name, read)` for each file that is picked, dropped or pasted. `read()` promises its text. */
export function bindIntake(form, take) {
  const { file: picker, text: box } = form.elements;
  const takeFile = (file) => file && take(file.name, () => textOf(file));
  const takeText = (text) => take("the pasted text", () => textOf(new Blob([text])));
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  picker.addEventListener("change", async () => {
    await takeFile(picker.files[0]);
    picker.value = ""; // So that the same file, once mended, can be picked again.
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    takeText(box.value);
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (clipboardData.files.length) takeFile(clipboardData.files[0]);
    else if (target !== box) takeText((box.value = clipboardData.getData("text")));
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      form.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") takeFile(event.dataTransfer.files[0]);
    });
  }
}
