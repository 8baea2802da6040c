// Node.js loads this watcher before the program. It ends the program when the program's own code recurses,
// or calls the built-in function that is being watched for.
'use strict';

const { writeSync } = require('fs');

const { item, files, mark, start } = JSON.parse(process.env.GRADE_WATCH);
const wanted = item.pop();
let isLooking = false;

function ownFile(url) {
  return files.find((name) => decodeURI(url || '').endsWith(`/${name}`));
}

function seen(place) {
  writeSync(2, `\n${mark}${place}\n`);
  process.exit(1);
}

/** The file and line that called `callee`, if the call came from the program's own code. */
function placeOfCall(callee) {
  const usual = Error.prepareStackTrace;
  const holder = {};
  Error.prepareStackTrace = (_, frames) => frames[0];
  Error.captureStackTrace(holder, callee);
  const frame = holder.stack;
  Error.prepareStackTrace = usual;
  const file = frame && ownFile(frame.getFileName());
  return file && `${file}:${frame.getLineNumber()}`;
}

function watchMethodOf(owner) {
  const property = Object.getOwnPropertyDescriptor(owner, wanted);
  if (!property || typeof property.value !== 'function' || !property.writable) return;
  owner[wanted] = new Proxy(property.value, {
    apply: function watched(original, receiver, values) {
      if (!isLooking) {
        isLooking = true;
        const place = placeOfCall(watched);
        if (place) seen(place);
        isLooking = false;
      }
      return Reflect.apply(original, receiver, values);
    },
  });
}

function watchCalls() {
  const builtIn = { Array, BigInt, Date, JSON, Map, Math, Number, Object, RegExp, Set, String, global };
  builtIn.TypedArray = Object.getPrototypeOf(Int8Array);
  for (const [name, owner] of Object.entries(builtIn)) {
    if (item.length === 0 || item[0] === name) [owner, owner.prototype || {}].forEach(watchMethodOf);
  }
}

/** Sets a breakpoint on the program's returns, and looks for the same function twice on the stack. */
function watchRecursion() {
  const session = new (require('inspector').Session)();
  const names = new Map();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { scriptId, url } }) => {
    if (!ownFile(url)) return;
    names.set(scriptId, ownFile(url));
    session.post('Debugger.getPossibleBreakpoints', { start: { scriptId, lineNumber: 0 } }, (_, { locations }) => {
      const returns = locations.filter((location) => location.type === 'return');
      returns.forEach((location) => session.post('Debugger.setBreakpoint', { location }));
    });
  });
  session.on('Debugger.paused', ({ params: { callFrames } }) => {
    const [ending, ...outer] = callFrames.map((frame) => JSON.stringify([frame.functionName, frame.functionLocation]));
    const { location } = callFrames[outer.indexOf(ending) + 1];
    if (outer.includes(ending)) seen(`${names.get(location.scriptId)}:${location.lineNumber + 1}`);
  });
  session.post('Debugger.enable');
}

if (wanted === 'recursion') watchRecursion();
else watchCalls();
writeSync(2, `${start}\n`);
