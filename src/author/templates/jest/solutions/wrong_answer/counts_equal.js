exports.countAbove = (numbers, limit) => numbers.filter((number) => number >= limit).length;
