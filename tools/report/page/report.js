"use strict";
// Only one page of rows is ever in the document, which keeps 100,000 videos quick.
const PAGE = 50;
const HITS_AT_ONCE = 24;
const BINS = ["<¼", "¼", "½", "1", "2", "4", "8", "16", "32", "64", "128+"];
const rows = JSON.parse(document.getElementById("rows").textContent).map(
  ([name, state, reason, seconds, shots, timecode, bins, more], place) => ({
    name, state, reason, seconds, shots, timecode, bins, place, average: shots ? seconds / shots : undefined, ...more,
  }),
);
const controls = document.getElementById("controls");
const table = document.getElementById("videos");
const needsLook = (row) => row.state && row.state !== "skipped" && row.state !== "corrected";
const grouped = (number) => number.toLocaleString("en");
let shown = rows;
let first = 0;
const hitList = document.getElementById("hits");
const shots = [];
let shotsLack = "The shots are still loading";
let query = [];
let hits = [];

// shots.js calls this for each video.
function addShots([name, url, videoUrl, stillsUrl, list]) {
  const video = { name, board: `./${url}.storyboard/`, url: "./" + videoUrl, stillsUrl };
  for (const [number, from, to, length, seconds, fields, boardStill, ownStill] of list)
    shots.push({ video, number, from, to, length, seconds, fields, boardStill, ownStill });
}

function shotsArrived(loaded) {
  shotsLack = loaded ? "" : "Shots cannot be searched, as shots.js is not beside this page";
  filter();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function clock(seconds) {
  const whole = Math.round(seconds);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}

function bars(counts, height) {
  const most = Math.max(1, ...counts);
  return counts.map((count) => element("i", { style: `height: ${(height * count) / most}px` }));
}

function tableRow(row) {
  const url = "./" + (row.url ?? row.name.split("/").map(encodeURIComponent).join("/"));
  const link = (suffix, words) => element("a", { href: url + suffix }, words);
  const number = (text) => element("td", { className: "number" }, row.bins && text);
  const sources = row.strip ? [row.strip] : (row.stills ?? []).slice(1).map((end) => `${url}.storyboard/stills/${row.stills[0]}${end}`);
  const strip = element("a", { className: "strip" }, ...sources.map((src) => element("img", { loading: "lazy", alt: "", src })));
  if (row.storyboard) strip.href = url + ".storyboard/index.html";
  return element("tr", {},
    element("td", { title: row.source ?? "" }, row.name,
      row.state && element("p", {}, element("span", { className: "state " + row.state }, row.state), row.reason),
      row.bins && element("p", {}, link(".json", "result"), row.storyboard && link(".storyboard/index.html", "storyboard"),
        row.clips && link(".clips/", "clips"), row.reel && "reel " + row.reel)),
    element("td", {}, strip),
    number(row.timecode), number(clock(row.seconds)), number(grouped(row.shots ?? 0)), number(row.average?.toFixed(1) + " s"),
    element("td", {}, row.bins && element("div", { className: "spark" }, ...bars(row.bins, 28))));
}

function hitCard(shot) {
  const { video } = shot;
  const src = shot.boardStill ? `${video.board}stills/${shot.boardStill}` : shot.ownStill && video.stillsUrl + shot.ownStill;
  const href = shot.boardStill ? `${video.board}index.html#shot-${shot.number}` : `${video.url}#t=${shot.seconds}`;
  const part = (className, ...content) => element("span", { className, dir: "auto" }, ...content);
  return element("figure", {},
    element("a", { href }, src ? element("img", { loading: "lazy", alt: `Shot ${shot.number} of ${video.name}`, src }) : "no still yet"),
    element("figcaption", { title: video.name }, part("video", video.name), part("", `shot ${shot.number}`), part("when", shot.from),
      part("length", shot.length), part("found", ...excerpt(shot, query))));
}

function showMoreHits() {
  const cards = hitList.querySelector(".cards");
  cards.append(...hits.slice(cards.childElementCount, cards.childElementCount + HITS_AT_ONCE).map(hitCard));
  hitList.querySelector("button").hidden = cards.childElementCount >= hits.length;
}

function searchShots() {
  query = parseQuery(controls.search.value);
  hits = query.length ? shots.filter((shot) => shotMatches(shot, query)) : [];
  hitList.hidden = !query.length;
  hitList.querySelector("h2").textContent = shotsLack || `${grouped(hits.length)} shot${hits.length === 1 ? "" : "s"} found`;
  hitList.querySelector(".cards").replaceChildren();
  showMoreHits();
}

function turnTo(index) {
  first = index;
  const page = shown.slice(first, first + PAGE);
  table.tBodies[0].replaceChildren(...page.map(tableRow));
  controls.querySelector("output").value =
    page.length ? `${grouped(first + 1)}–${grouped(first + page.length)} of ${grouped(shown.length)}` : "Nothing matches";
  controls.previous.disabled = !first;
  controls.next.disabled = first + PAGE >= shown.length;
}

function plot() {
  const counts = BINS.map(() => 0);
  for (const row of shown) row.bins?.forEach((count, bin) => (counts[bin] += count));
  const short = new Intl.NumberFormat("en", { notation: "compact" });
  document.getElementById("lengths").replaceChildren(...bars(counts, 120).map((bar, bin) =>
    element("div", { role: "listitem", title: grouped(counts[bin]) + " shots" }, counts[bin] && short.format(counts[bin]), bar,
      element("span", {}, BINS[bin]))));
  document.getElementById("plotted").textContent =
    `Seconds, each bar from its label to the next, for the ${grouped(counts.reduce((a, b) => a + b))} shots of the list below.`;
}

function filter() {
  const plain = (text) => text.normalize("NFC").toLowerCase();
  const words = plain(controls.search.value).split(/\s+/).filter(Boolean);
  const state = controls.state.value;
  const textOf = (row) => (row.text ??= plain([row.name, row.source, row.reason, row.reel, row.timecode].join(" ")));
  searchShots();
  const withHits = new Set(hits.map((shot) => shot.video.name));
  shown = rows.filter((row) => (!state || (state === "look" ? needsLook(row) : row.state === state)) &&
    (withHits.has(row.name) || words.every((word) => textOf(row).includes(word))));
  plot();
  turnTo(0);
}

// Rows that lack the value come last in both directions.
function sort(button) {
  const heading = button.parentElement;
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  const key = button.value;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  rows.sort((a, b) => !a[key] - !b[key] || way * ((a[key] > b[key]) - (a[key] < b[key])) || a.place - b.place);
  filter();
}

const states = new Map();
for (const row of rows) if (row.state) states.set(row.state, (states.get(row.state) ?? 0) + 1);
controls.state.append(new Option(`all (${grouped(rows.length)})`, ""),
  new Option(`needs a look (${grouped(rows.filter(needsLook).length)})`, "look"),
  ...[...states].sort().map(([state, count]) => new Option(`${state} (${grouped(count)})`, state)));

controls.search.addEventListener("input", filter);
hitList.querySelector("button").addEventListener("click", showMoreHits);
controls.state.addEventListener("change", filter);
controls.addEventListener("submit", (event) => event.preventDefault());
for (const [button, by] of [[controls.previous, -PAGE], [controls.next, PAGE]])
  button.addEventListener("click", () => {
    turnTo(first + by);
    scrollBy(0, Math.min(0, table.getBoundingClientRect().top - controls.offsetHeight));
  });
table.tHead.addEventListener("click", (event) => event.target.value && sort(event.target));
sort(table.querySelector("button"));
