"use strict";
// The data, and what every part of the page uses.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
data.students.forEach((student, at) => (student.at = at));

// Strings among the children become text nodes, so nothing in the data is ever parsed as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const some = (names, count) => names.slice(0, count).join(", ") + (names.length > count ? ` and ${names.length - count} more` : "");
const nameOf = (student) => student.name || student.id;
const knownMark = ({ score, soFar }) => score ?? soFar;
const shownMark = ({ score, soFar }) => (score !== null ? String(score) : soFar !== null ? `${soFar} so far` : "–");
const verdictOf = (code) => data.verdicts.find((verdict) => verdict.code === code);
const verdictOfLetter = (letter) => data.verdicts.find((verdict) => verdict.letter === letter);
const isFailure = (letter) => letter !== undefined && !".-J".includes(letter);
