// A source with numbered lines. `spans` has a length and the number of a colour for each stretch of the text.
function sourceListing({ text, spans, marked }) {
  const lines = [make("div")];
  for (let at = 0, start = 0; at < spans.length; start += spans[at], at += 2) {
    const className = data.colours[spans[at + 1] - 1];
    text.slice(start, start + spans[at]).split("\n").forEach((part, index) => {
      if (index > 0) lines.push(make("div"));
      lines.at(-1).append(className ? make("span", { className }, part) : part);
    });
  }
  marked.forEach((number) => lines[number - 1]?.classList.add("marked"));
  const listing = make("div", { className: "code", tabIndex: 0 });
  lines.forEach((line) => listing.append(line));
  return listing;
}
