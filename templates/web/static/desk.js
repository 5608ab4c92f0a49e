// The desk works without this. It adds searching as one types, and marking by keyboard.
"use strict";

const search = document.getElementById("search");
if (search) {
  const rows = [...document.querySelectorAll("tr[data-who]")].map((row) => [row, spellings(row.dataset.who)]);
  search.closest("label").hidden = false;
  search.addEventListener("input", () => {
    const fits = searchFor(search.value);
    for (const [row, text] of rows) row.hidden = !fits(text);
  });
}

for (const field of document.querySelectorAll("input.link")) field.addEventListener("focus", () => field.select());

// Enter goes on to the next crop, so that none is confirmed before it has been seen.
const cropBoxes = [...document.querySelectorAll(".crops [type=text]")];
cropBoxes.slice(0, -1).forEach((box, place) => box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  cropBoxes[place + 1].focus();
}));

const marking = document.getElementById("marking");
if (marking) {
  const { points, comment } = marking.elements;
  const items = [...marking.querySelectorAll("[name=item]")];
  const most = marking.dataset.most;
  const amount = (text) => text.replace(",", ".").split("/").map(Number).reduce((above, below) => above / below);

  const showTotal = () => {
    const ticked = items.filter((item) => item.checked);
    const sum = ticked.reduce((total, item) => total + amount(item.dataset.points), amount(points.value));
    const isGiven = (points.value || ticked.length) && !isNaN(sum);
    marking.elements.total.value = isGiven ? +Math.min(amount(most), Math.max(0, sum)).toFixed(4) : "–";
  };
  const setAll = (text) => {
    points.value = text;
    for (const item of items) item.checked = false;
  };
  const shortcuts = {
    f: () => setAll(most),
    0: () => setAll("0"),
    p: () => { points.focus(); points.select(); },
    c: () => comment.focus(),
    n: () => document.getElementById("next").click(),
    b: () => document.getElementById("previous").click(),
    ...Object.fromEntries(items.slice(0, 9).map((item, place) => [place + 1, () => { item.checked = !item.checked; }])),
  };

  // The keys work only while the form has the focus, so they get in the way of no screen reader.
  marking.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (key === "Enter" && !target.matches("button, a, summary") && (target !== comment || hasModifier)) {
      (target.closest(".row")?.querySelector("button") ?? document.getElementById("save")).click();
    } else if (key === "Escape") {
      marking.focus();
    } else if (shortcuts[key] && !hasModifier && !target.matches("textarea, [type=text]")) {
      shortcuts[key]();
      showTotal();
    } else {
      return;
    }
    event.preventDefault();
  });
  marking.addEventListener("input", showTotal);
  showTotal();
  marking.focus({ preventScroll: true });
}
