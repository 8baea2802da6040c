const { countAbove } = require("./counting");

test("no numbers", () => {
  expect(countAbove([], 0)).toBe(0);
});

test("equal numbers", () => {
  expect(countAbove([3, 3, 4], 3)).toBe(1);
});
