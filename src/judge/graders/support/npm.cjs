// Stands in for `npm install`. It links each wanted package from where the machine has it, and reports the rest.
"use strict";
const fs = require("fs");
const path = require("path");

const named = process.argv.slice(3).filter((word) => !word.startsWith("-")).map((word) => word.replace(/(.)@.*/, "$1"));
const manifest = fs.existsSync("package.json") ? JSON.parse(fs.readFileSync("package.json", "utf8")) : {};
const wanted = named.length > 0 ? named : Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });

const list = (variable) => (process.env[variable] ?? "").split(":").filter(Boolean);
// A tool on PATH, such as jest, lies in a folder of packages too.
const besideTools = list("PATH").flatMap((folder) => folder.match(/^.*?\/node_modules/) ?? []);
const usual = [path.join(process.execPath, "../../lib/node_modules"), "/usr/local/lib/node_modules", "/usr/share/nodejs"];
const folders = [...list("NODE_PATH"), ...besideTools, ...usual];

function link(target, place) {
  fs.mkdirSync(path.dirname(place), { recursive: true });
  if (!fs.existsSync(place)) fs.symlinkSync(target, place);
}

for (const name of wanted) {
  const found = folders.map((folder) => path.join(folder, name)).find((place) => fs.existsSync(path.join(place, "package.json")));
  if (found) {
    link(found, path.join("node_modules", name));
    const { bin = {} } = JSON.parse(fs.readFileSync(path.join(found, "package.json"), "utf8"));
    for (const [command, file] of Object.entries(typeof bin === "string" ? { [path.basename(name)]: bin } : bin)) {
      link(path.join(found, file), path.join("node_modules/.bin", command));
    }
  } else {
    fs.appendFileSync(process.env.GRADE_LACKS, `the npm package ${name}\n`);
  }
}
