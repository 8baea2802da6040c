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
  return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|[-+.\deE]+/g, exact), (_, value) => (typeof value.big === "string" ? BigInt(value.big) : value));
}

function asText(value) {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, asText).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (Number.isInteger(value)) return String(BigInt(value));
  return typeof value === "object" ? require("util").inspect(value, { breakLength: Infinity, compact: true }) : String(value);
}

async function call(file, owner, name) {
  const values = parse(fs.readFileSync(0, "utf8"));
  const write = process.stdout.write.bind(process.stdout);
  const found = await load(path.join(__dirname, file), owner || name);
  const target = owner && (found[name] ? found : new found());
  const result = owner ? target[name](...values) : found(...values);
  // The file's own main code may still be waiting for the input to end, and must not run.
  process.removeAllListeners("exit").on("uncaughtException", () => {});
  write(`\n\x1ereturned ${asText(result)}\n`, () => process.reallyExit(0));
}

// Older versions of Node.js only warn of an error in an async function, so the failing exit is made here.
call(...JSON.parse(fs.readFileSync(path.join(__dirname, "grade_driver.json"), "utf8"))).catch((error) => {
  console.error(error);
  process.reallyExit(1);
});
