// Calls a function with the JSON arguments on standard input, and prints its result.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

// Runs the file. If its own main fails for want of input, what it has defined by then is enough.
async function load(file, name) {
  if (file.endsWith(".mjs")) {
    const exported = await import(require("url").pathToFileURL(file));
    return exported[name] ?? exported.default;
  }
  const own = { exports: {} };
  const exit = process.exit;
  let find;
  const code = `expose(() => typeof ${name} === "function" ? ${name} : undefined);` + fs.readFileSync(file, "utf8").replace(/^#!/, "//");
  const body = vm.compileFunction(code, ["exports", "require", "module", "__filename", "__dirname", "expose"], { filename: file });
  let failure;
  process.exit = () => { throw new Error("the file calls process.exit before the function is defined"); };
  try {
    body.call(own.exports, own.exports, require("module").createRequire(file), own, file, path.dirname(file), (it) => (find = it));
  } catch (error) {
    failure = error;
  }
  process.exit = exit;
  try {
    return find() ?? own.exports[name] ?? own.exports;
  } catch (error) {
    throw failure ?? error;
  }
}

function asText(value) {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, asText).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "object" ? require("util").inspect(value, { breakLength: Infinity, compact: true }) : String(value);
}

async function run(file, owner, name) {
  const values = JSON.parse(fs.readFileSync(0, "utf8"));
  const write = process.stdout.write.bind(process.stdout);
  const found = await load(path.join(__dirname, file), owner ?? name);
  const target = owner && (found[name] ? found : new found());
  const result = owner ? target[name](...values) : found(...values);
  // Its own main may still be waiting for the input to end, and must not run.
  process.removeAllListeners("exit").on("uncaughtException", () => {});
  write(`\n\x1ereturned ${asText(result)}\n`, () => process.reallyExit(0));
}
