// Runs one test file under jest, and reports each test through the socket that `streamed.rs` describes.
// jest also takes this file for its test runner, which lets it hear of each test.
"use strict";
const fs = require("fs");
const path = require("path");
const { createRequire } = require("module");

// The socket is not standard input, which a program under test may read.
const CHANNEL = 3;
const NOT_INSTALLED = 97;
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, "settings.json"), "utf8"));
const unfound = [];
let token, leftOut, runWithCircus;

function readLine() {
  const [bytes, byte] = [[], Buffer.alloc(1)];
  while (fs.readSync(CHANNEL, byte) === 1 && byte[0] !== 10) bytes.push(byte[0]);
  return Buffer.from(bytes).toString();
}

function report(event) {
  // Half of a surrogate pair would be no valid JSON for the judge.
  const wellFormed = (_, value) => (typeof value === "string" ? Buffer.from(value.slice(0, 4000)).toString() : value);
  fs.writeSync(CHANNEL, `${token}${JSON.stringify(event, wellFormed)}\n`);
  readLine();
}

function plain(text) {
  const lines = require("util").stripVTControlCharacters(String(text)).split("\n");
  return lines.filter((line) => !/^\s+at .*(node_modules|node:|nodejs|<anonymous>\))/.test(line)).join("\n").replaceAll(`${process.cwd()}/`, "").trim();
}

function endingOf(test) {
  if (test.errors.length === 0) return "passed";
  const error = [test.errors[0]].flat()[0];
  const isAssertion = !error?.name || error.matcherResult || /Assertion/.test(error.name) || /^expect[(.]/.test(plain(error.message));
  if (isAssertion) return { failed: plain(error?.message ?? error) };
  return { crashed: { reason: error.name, said: plain(error.stack ?? error.message) } };
}

// Tests with the same name are told apart by their order.
function nameTests(block, names, identities, counts) {
  for (const child of block.children) {
    if (child.type === "describeBlock") {
      nameTests(child, [...names, child.name], identities, counts);
    } else {
      const name = [...names, child.name].join(" ").replace(/\s+/g, " ").slice(0, 1000);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      identities.set(child, { id: `${name} ${counts.get(name)}`, name });
    }
  }
}

function runner(globalConfig, config, environment, ...rest) {
  const ownHandler = environment.handleTestEvent?.bind(environment);
  const identities = new Map();
  let running;
  const start = (test) => {
    if (running !== test) report({ start: identities.get(test) });
    running = test;
  };
  environment.handleTestEvent = (event, state) => {
    const identity = identities.get(event.test);
    if (event.name === "run_start") {
      nameTests(state.rootDescribeBlock, [], identities, new Map());
      for (const [test, { id }] of identities) if (leftOut.has(id)) test.mode = "skip";
    } else if (identity && !leftOut.has(identity.id)) {
      const ending = { test_done: () => endingOf(event.test), test_skip: () => "skipped", test_todo: () => "skipped" }[event.name];
      // The events of concurrent tests come mixed, so a test is started again before its end.
      if (ending || event.name === "test_start") start(event.test);
      if (ending) report({ end: { ending: ending() } });
    }
    return ownHandler?.(event, state);
  };
  return runWithCircus(globalConfig, config, environment, ...rest);
}

function reportNotLoaded(text) {
  const said = plain(text);
  const [, name, importer] = said.match(/Cannot find module '([^']+)' from '([^']+)'/) ?? [];
  if (name) {
    const file = (name.startsWith(".") ? path.join(path.dirname(importer), name) : name).replace(/\.[cm]?js$/, "");
    // A path that leaves the hand-in's folder has no dotted name.
    unfound.push(file.startsWith("..") ? file : file.replaceAll("/", "."));
  }
  report({ not_loaded: { crashed: { reason: said.match(/\b(\w+Error):/)?.[1] ?? "Error", said } } });
}

function findJest() {
  const usual = [path.join(process.execPath, "../../lib/node_modules"), "/usr/local/lib/node_modules", "/usr/share/nodejs"];
  const starts = [process.env.GRADE_JEST, __filename, ...usual.map((folder) => path.join(folder, "jest/package.json"))];
  for (const start of starts.filter((place) => path.isAbsolute(place ?? ""))) {
    try {
      return createRequire(start).resolve("jest");
    } catch {
      // The next place may have it.
    }
  }
  return process.exit(NOT_INSTALLED);
}

async function main() {
  token = readLine();
  leftOut = new Set();
  for (let id = readLine(); id; id = readLine()) leftOut.add(id);
  const jest = findJest();
  const fromJest = ["jest-cli", "jest-config"].reduce((from, name) => createRequire(from).resolve(name), jest);
  const circus = createRequire(fromJest)("jest-circus/runner");
  runWithCircus = circus.default ?? circus;
  process.env.NODE_ENV ??= "test";

  const silence = path.join(__dirname, "silence.cjs");
  fs.writeFileSync(silence, "module.exports = class {};");
  const options = {
    _: [path.resolve(settings.file)],
    runTestsByPath: true,
    runInBand: true,
    ci: true,
    watchman: false,
    coverage: false,
    bail: 0,
    verbose: true,
    testRunner: __filename,
    reporters: [silence],
    config: settings.hasConfig ? undefined : JSON.stringify({ rootDir: process.cwd(), testMatch: ["**/*"] }),
  };
  try {
    const { results } = await require(jest).runCLI(options, [process.cwd()]);
    const [file] = results.testResults;
    const hasNoTests = /must contain at least one test/.test(file?.failureMessage);
    if (file?.testExecError && file.testResults.length === 0 && !hasNoTests) reportNotLoaded(file.failureMessage);
  } catch (error) {
    reportNotLoaded(error.message);
  }
  report({ finish: { unfound } });
}

module.exports = runner;
if (require.main === module) main();
