"use strict";
// Searching shots by their words, as base/terms.c and export/lists/shot_words.c do. One thing is added for typing: the
// last word may be only the start of one.
const ALONE = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{So}";
const TERM = new RegExp(`[${ALONE}]|(?:(?![${ALONE}])[\\p{L}\\p{N}\\p{M}])+`, "gu");

// Each term, and a space after it.
function termsOf(text) {
  const found = /^[\0-\x7f]*$/.test(text)
    ? text.toLowerCase().match(/[a-z0-9]+/g)
    : text.normalize("NFKD").replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, "").toUpperCase().toLowerCase()
      .replaceAll("ς", "σ").normalize("NFC").match(TERM);
  return found ? found.join(" ") + " " : "";
}

// It rises through the day. It is NaN for text that is no timecode.
function timecodeOrder(text) {
  const [, hours, minutes, seconds, frames] = /^(\d\d?)[:;]([0-5]\d)[:;]([0-5]\d)[:;](\d{2,3})$/.exec(text) ?? [];
  return ((hours * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(frames);
}

function parseQuery(typed) {
  return [...typed.matchAll(/["“]([^"“”]*)["”]|(\S+)/g)]
    .map((match) => {
      const text = match[1] ?? match[2];
      const terms = " " + termsOf(text);
      const unfinished = match[2] && match.index + text.length === typed.length;
      return { terms: unfinished ? terms.trimEnd() : terms, timecode: timecodeOrder(text) };
    })
    .filter((part) => part.terms.trim());
}

// A shot has `fields` of text, and may have the timecodes `from` and `to`.
function shotMatches(shot, query) {
  shot.terms ??= " " + shot.fields.map(termsOf).join("¶ ");
  const holds = (timecode) => {
    const [from, to] = [timecodeOrder(shot.from), timecodeOrder(shot.to)];
    return to < from ? timecode >= from || timecode < to : timecode >= from && timecode < to;
  };
  return query.every((part) => shot.terms.includes(part.terms) || (part.timecode >= 0 && holds(part.timecode)));
}

// The line of a shot that has the most of the query, as nodes in which those words are marked.
function excerpt(shot, query) {
  const wanted = query.flatMap((part) => part.terms.match(/ [^ ]+(?= |$)/g).map((term) => (part.terms.includes(term + " ") ? term + " " : term)));
  const count = (text) => wanted.filter((term) => (" " + termsOf(text)).includes(term)).length;
  const lines = shot.fields.flatMap((field) => field.split("\n")).filter(Boolean);
  const best = lines.reduce((most, line) => (count(line) > count(most) ? line : most), lines[0] ?? "");
  return best.split(new RegExp(`(${TERM.source})`, "u")).map((piece) =>
    count(piece) ? Object.assign(document.createElement("mark"), { textContent: piece }) : piece);
}
