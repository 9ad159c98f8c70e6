"use strict";
const [places, records] = JSON.parse(document.getElementById("data").textContent);
const panel = document.getElementById("records");
const RECORDS_AT_ONCE = 50;

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function list(place, start) {
  for (const position of place.records.slice(start, start + RECORDS_AT_ONCE)) {
    const record = records[position];
    const details = add(panel, "details", "");
    const summary = add(details, "summary", record.label ?? "");
    add(summary, "code", record.name);
    add(details, "pre", record.json ?? "The page has no room for the content of this record.");
    details.open = place.count === 1;
  }
  if (start + RECORDS_AT_ONCE < place.records.length) {
    const more = add(panel, "button", "Show more", "more");
    more.addEventListener("click", () => {
      more.remove();
      list(place, start + RECORDS_AT_ONCE);
    });
  } else if (place.records.length < place.count) {
    add(panel, "p", `The page lists the first ${place.records.length.toLocaleString("en")}.`, "note");
  }
}

function show(subject, place) {
  panel.replaceChildren();
  add(panel, "p", subject.length > 200 ? `${subject.slice(0, 200)}…` : subject, "subject");
  add(panel, "p", `${place.count.toLocaleString("en")} record${place.count === 1 ? "" : "s"}`, "count");
  list(place, 0);
  panel.parentElement.scrollTop = 0;
}

document.querySelector("main").addEventListener("click", (event) => {
  const button = event.target.closest("button[data-place]");
  if (!button) return;
  document.querySelector(".chosen")?.classList.remove("chosen");
  button.classList.add("chosen");
  show(button.textContent, places[button.dataset.place]);
});

if (places[0]?.count) show("The whole answer. Click a value or a line to see its own records.", places[0]);
else add(panel, "p", "The answer cites no records.", "note");
