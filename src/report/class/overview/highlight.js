// A source with numbered lines, and with its comments, literals and keywords coloured.
const KEYWORDS = new Set(`and as auto bool boolean break case catch char class const continue def default do double elif else enum except
  extends false False final finally float fn for from func function if impl import in include int interface is lambda let long loop match
  mod mut namespace new None not null or package pass private pub public raise return self short static struct switch this throw throws
  true True try typedef unsigned use using var void while with yield`.split(/\s+/));
const LITERALS = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b\d[\w.]*`;
const tokensWith = (comments) => new RegExp(`(${comments})|(${LITERALS})|[A-Za-z_]\\w*|[^]`, "g");
const [HASH_TOKENS, SLASH_TOKENS] = ["#.*", String.raw`//.*|/\*[^]*?\*/`].map(tokensWith);

function sourceListing({ name, text, marked }) {
  const lines = [make("div")];
  for (const [token, comment, literal] of text.trimEnd().matchAll(/\.(py|rb|sh)$/i.test(name) ? HASH_TOKENS : SLASH_TOKENS)) {
    const className = comment ? "comment" : literal ? "literal" : KEYWORDS.has(token) ? "keyword" : "";
    token.split("\n").forEach((part, at) => {
      if (at > 0) lines.push(make("div"));
      lines.at(-1).append(className ? make("span", { className }, part) : part);
    });
  }
  marked.forEach((number) => lines[number - 1]?.classList.add("marked"));
  const listing = make("div", { className: "code", tabIndex: 0 });
  lines.forEach((line) => listing.append(line));
  listing.normalize();
  return listing;
}
