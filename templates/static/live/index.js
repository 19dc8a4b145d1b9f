import { follow } from "./stream.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");
const same = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

/** Change only what differs, so that focus stays put and a click lands on the link that it began on. */
function morph(shown, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, index) => {
    const here = shown.childNodes[index];
    const twin = child.id ? [...shown.children].find((each) => same(each, child)) : here && same(here, child) && here;
    if (!twin) return shown.insertBefore(child, here ?? null);
    while (child.id && shown.childNodes[index] !== twin) shown.childNodes[index].remove();
    if (twin.cloneNode().isEqualNode(child.cloneNode())) morph(twin, child);
    else twin.replaceWith(child);
  });
  while (shown.childNodes.length > children.length) shown.lastChild.remove();
}

function tellTimes() {
  for (const time of document.querySelectorAll("#games time")) {
    const age = (Date.now() - Date.parse(time.dateTime)) / 1000;
    const [unit, seconds] = UNITS.find(([, length]) => age >= length) ?? [];
    time.textContent = unit ? relative.format(-Math.floor(age / seconds), unit) : "just now";
  }
}

follow("events", (parts) => {
  for (const [id, html] of Object.entries(parts)) {
    const wanted = Object.assign(document.createElement("template"), { innerHTML: html });
    morph(document.getElementById(id), wanted.content);
  }
  tellTimes();
});
tellTimes();
setInterval(tellTimes, 20_000);
