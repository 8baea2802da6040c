const { countAbove } = require("./counting");

test("example", () => {
  expect(countAbove([1, 5, 9], 4)).toBe(2);
});
