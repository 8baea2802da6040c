// Calls a function with the JSON arguments on standard input, and prints its result.
// This driver must run on Node.js 12.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

// Runs the file, and returns the function or class called `name`. The file's own main code may fail for want
// of input, which does not matter if `name` is defined by then.
async function load(file, name) {
  const exit = process.exit;
  let exported = {};
  let find;
  let failure;
  global.grade_expose = (finder) => (find = finder);
  process.exit = () => { throw new Error("the file calls process.exit before the function is defined"); };
  try {
    if (file.endsWith(".mjs")) {
      exported = await import(require("url").pathToFileURL(file).href);
    } else {
      const own = { exports: {} };
      const code = `grade_expose(() => typeof ${name} === "function" ? ${name} : undefined);` + fs.readFileSync(file, "utf8").replace(/^#!/, "//");
      const body = vm.compileFunction(code, ["exports", "require", "module", "__filename", "__dirname"], { filename: file });
      try {
        body.call(own.exports, own.exports, require("module").createRequire(file), own, file, path.dirname(file));
      } finally {
        exported = own.exports;
      }
    }
  } catch (error) {
    failure = error;
  }
  process.exit = exit;
  try {
    return find() || exported[name] || exported.default || exported;
  } catch (error) {
    throw failure || error;
  }
}

// Parses JSON. An integer that a Number cannot hold exactly becomes a BigInt.
function parse(text) {
  const exact = (token) => (/^-?\d+$/.test(token) && BigInt(Number(token)) !== BigInt(token) ? `{"big":"${token}"}` : token);
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|[-+.\deE]+/g, exact), (_, value) => (value && typeof value.big === "string" ? BigInt(value.big) : value));
}

// A linked list or a tree with a cycle is cut off at this many nodes.
const MAX_NODES = 1000000;

global.ListNode = function ListNode(val = 0, next = null) {
  Object.assign(this, { val, next });
};
global.TreeNode = function TreeNode(val = 0, left = null, right = null) {
  Object.assign(this, { val, left, right });
};

// Makes an argument of a JSON value. Nodes are given level by level.
function convert(value, how) {
  if (value === null || how === null || how === "float") return value;
  if (Array.isArray(how)) return value.map((item, at) => convert(item, how[0] === "fields" ? how[1][at] : how[1]));
  const places = value.map((item) => (item === null ? null : new global[how](item)));
  let next = 1;
  for (const node of places.filter(Boolean)) {
    for (const field of how === "ListNode" ? ["next"] : ["left", "right"]) node[field] = places[next++] || null;
  }
  return places[0] || null;
}

// The values of a linked list or a tree, level by level.
function unlink(first) {
  const places = [first];
  const fields = "next" in first ? ["next"] : ["left", "right"];
  for (const node of places) {
    if (node && places.length < MAX_NODES) places.push(...fields.map((field) => node[field]));
  }
  while (!places[places.length - 1]) places.pop();
  return places.map((node) => (node ? node.val : null));
}

function asText(value) {
  if (value instanceof Object && "val" in value) return asText(unlink(value));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, asText).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (Number.isInteger(value)) return String(BigInt(value));
  return typeof value === "object" ? require("util").inspect(value, { breakLength: Infinity, compact: true }) : String(value);
}

// Whether an array stands where a node must. Once written, the two would look the same.
function hasArrayForNode(value, how) {
  if (how === null || how === "float" || !Array.isArray(value)) return false;
  return !Array.isArray(how) || value.some((item, at) => hasArrayForNode(item, (how[0] === "fields" ? how[1][at] : how[1]) || null));
}

// Calls a function or a method, and gives its result as text.
function resultOf(callee, values, { parameters, returns, result: wanted }, isMethod) {
  const given = values.map((value, at) => convert(value, parameters[at]));
  const result = callee(...given);
  if (returns === "nothing") return isMethod ? "null" : asText(given[0]);
  if (hasArrayForNode(result, wanted)) return `${asText(result)}, an array and not a node`;
  if (returns === "truth") return asText(Boolean(result));
  return asText(result === undefined && returns === "nullable" ? null : result);
}

function resultsOfCalls(Class, [first, ...calls], { parameters, methods }) {
  const object = new Class(...first.map((value, at) => convert(value, parameters[at])));
  const call = ([at, values]) => resultOf(object[methods[at].name].bind(object), values, methods[at], true);
  return `[${["null", ...calls.map(call)].join(", ")}]`;
}

async function call(file, settings) {
  const { owner, name, methods } = settings;
  const values = parse(fs.readFileSync(0, "utf8"));
  const write = process.stdout.write.bind(process.stdout);
  const found = await load(path.join(__dirname, file), owner || name);
  const method = (target) => target[name].bind(target);
  const callee = () => (owner ? method(found[name] ? found : new found()) : found);
  const result = methods.length ? resultsOfCalls(found, values, settings) : resultOf(callee(), values, settings, false);
  // The file's own main code may still be waiting for the input to end, and must not run.
  process.removeAllListeners("exit").on("uncaughtException", () => {});
  write(`\n\x1ereturned ${result}\n`, () => process.reallyExit(0));
}

// Older versions of Node.js only warn of an error in an async function, so the failing exit is made here.
call(...JSON.parse(fs.readFileSync(path.join(__dirname, "grade_driver.json"), "utf8"))).catch((error) => {
  console.error(error);
  process.reallyExit(1);
});
