const [a, b] = require("fs").readFileSync("dev/stdin", "utf8").trim().split(" ").map(Number);
const depth = (left) => (left ? depth(left - 1) + 1 : 0);
const blocks = Array.from({ length: a === 3 ? b : 0 }, () => new Array(200000).fill(1.5));
console.log(a === 1 ? depth(b) : a === 2 ? blocks[0].length : a + b);
