"use strict";
const shots = [...document.querySelectorAll("figure")];
const timeline = document.getElementById("timeline");
const peek = document.getElementById("peek");
const player = document.getElementById("player");
const video = player.querySelector("video");
let offset = Number(player.dataset.offset);
let current = 0;

const startOf = (index) => Number(shots[index].dataset.start);
const stillOf = (index) => shots[index].querySelector("img").src;
const captionOf = (index) => [...shots[index].querySelectorAll("b, .when, .length, .title")].map((part) => part.textContent);

function shotAt(time) {
  let low = 0;
  for (let high = shots.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (startOf(middle) <= time) low = middle;
    else high = middle;
  }
  return low;
}

function shotUnder(pointer) {
  const box = timeline.getBoundingClientRect();
  const seconds = timeline.querySelector("svg").viewBox.baseVal;
  return shotAt(seconds.x + (seconds.width * (pointer.clientX - box.left)) / box.width);
}

function mark(index) {
  shots[current].classList.remove("current");
  current = index;
  shots[current].classList.add("current");
  player.querySelector("p").textContent = "Shot " + captionOf(index).join(" · ");
}

function showVideo(playable) {
  video.hidden = !playable;
  player.querySelector("img").hidden = player.querySelector("label").hidden = playable;
}

function play(index, still = stillOf(index)) {
  mark(index);
  player.querySelector("img").src = still;
  if (!player.open) player.showModal();
  if (!video.src) video.src = player.dataset.video;
  // A little way into the first frame, so that rounding cannot land in the shot before.
  video.currentTime = offset + startOf(index) + 0.002;
  // Where autoplay is refused, the controls remain.
  if (!video.hidden) video.play().catch(() => {});
}

function step(by) {
  let next = current + by;
  while (shots[next]?.hidden) next += by;
  if (shots[next]) play(next);
}

document.querySelector("main").addEventListener("click", (event) => {
  const figure = event.target.closest("figure");
  if (!figure || event.target.closest("figcaption a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  play(shots.indexOf(figure), event.target.closest("a")?.href);
});

timeline.addEventListener("click", (event) => {
  mark(shotUnder(event));
  shots[current].scrollIntoView();
});
timeline.addEventListener("pointermove", (event) => {
  const index = shotUnder(event);
  const box = timeline.getBoundingClientRect();
  peek.hidden = false;
  peek.querySelector("img").src = stillOf(index);
  peek.querySelector("span").textContent = captionOf(index).slice(0, 2).join(" · ");
  const left = event.clientX - box.left - peek.offsetWidth / 2;
  peek.style.left = Math.max(0, Math.min(left, box.width - peek.offsetWidth)) + "px";
});
timeline.addEventListener("pointerleave", () => (peek.hidden = true));

video.addEventListener("error", () => showVideo(false));
video.addEventListener("loadedmetadata", () => {
  showVideo(video.videoWidth > 0); // a browser may know only the sound's codec
  if (video.hidden) video.pause();
});
video.addEventListener("timeupdate", () => {
  if (!video.paused && !video.seeking) mark(shotAt(video.currentTime - offset));
});

player.addEventListener("close", () => video.pause());
player.addEventListener("click", (event) => {
  if (event.target === player || event.target.value === "0") player.close();
  else if (event.target.matches("button")) step(Number(event.target.value));
});
player.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by) return;
  event.preventDefault();
  step(by);
});
player.querySelector("input").addEventListener("change", (event) => {
  if (!event.target.files.length) return;
  video.src = URL.createObjectURL(event.target.files[0]);
  offset = Number(player.dataset.sourceOffset);
  showVideo(true);
  play(current);
});

const filters = document.getElementById("filters");
const searched = shots.map((shot) => ({
  from: shot.dataset.from,
  to: shot.dataset.to,
  fields: [...[...shot.querySelectorAll(".title, .note, .words")].map((part) => part.textContent), shot.dataset.described ?? ""],
}));

function filter() {
  const chosen = [...filters.querySelectorAll("select")].filter((menu) => menu.value);
  const query = parseQuery(filters.search.value);
  const searching = filters.search.value.trim() !== "";
  shots.forEach((shot, index) => {
    const found = query.length > 0 && shotMatches(searched[index], query);
    shot.hidden = (searching && !found) || chosen.some((menu) => shot.dataset[menu.name] !== menu.value);
    shot.querySelector(".found")?.remove();
    if (!found) return;
    const line = Object.assign(document.createElement("span"), { className: "found", dir: "auto" });
    line.append(...excerpt(searched[index], query));
    shot.querySelector("figcaption").append(line);
  });
  const shown = shots.filter((shot) => !shot.hidden).length;
  filters.querySelector("output").value = chosen.length || searching ? `${shown} of ${shots.length} shots` : "";
}

filters.hidden = false;
filters.addEventListener("input", filter);
filters.addEventListener("change", filter);
filters.addEventListener("submit", (event) => event.preventDefault());

// A shot's number is a link to it, which other pages use too.
function showLinkedShot() {
  const index = shots.findIndex((shot) => "#" + shot.id === location.hash);
  if (index < 0) return;
  filters.reset();
  filter();
  mark(index);
  shots[index].scrollIntoView();
}

addEventListener("hashchange", showLinkedShot);
showLinkedShot();

addEventListener("beforeprint", () => {
  for (const image of document.images) image.loading = "eager";
});
