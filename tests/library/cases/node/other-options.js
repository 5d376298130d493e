// The options of events, util, url and performance.
const events = require('events');
const url = require('url');
const util = require('util');

function outcome(act) {
  try {
    console.log(act());
  } catch (error) {
    console.log(error.code);
  }
}

const source = new events();
for (const name of ['pause', 'resume']) source[name] = () => console.log(name);
const values = events.on(source, 'value', { highWaterMark: 2, lowWaterMark: 2, close: null });
for (const value of [1, 2, 3, 4]) console.log('emit', value, source.emit('value', value));
for (const turn of [1, 2, 3, 4]) console.log('next', turn, typeof values.next());
outcome(() => events.on(source, 'value', { highWaterMark: 0 }));
outcome(() => events.on(source, 'value', { lowWatermark: '1' }));
outcome(() => events.addAbortListener(new AbortController().signal, {}));

const accessors = { get a() { return 1; }, get b() { return 2; }, set b(_) {} };
for (const getters of [true, 'get', 'set']) console.log(util.inspect(accessors, { getters }));
outcome(() => util.styleText('nope', 'text'));
outcome(() => util.styleText(['grey', 'faint', 'strikeThrough', 'bgGrey', 'conceal', 'swapColors', 'doubleUnderline', 'framed', 'overlined', 'blackBright', 'bgBlackBright', 'crossedout', 'crossedOut', 'strikeThrough', 'swapcolors', 'reset', 'blink'], 'text', { validateStream: false }));
outcome(() => util.styleText(['bold', 'none'], 'text'));

for (const text of ['file:///a%2Fb', 'file://host/a', 'file://localhost/a%20b?q#f', 'file:///a/../b', 'data:,a']) {
  outcome(() => url.fileURLToPath(text));
}
for (const path of ['/', '/a\\b/', '/a b%2e#?']) outcome(() => url.pathToFileURL(path).href);

console.log(performance.mark('m', { startTime: 5, detail: { a: 1 } }).toJSON());
for (const options of [{ start: 'm', duration: 2 }, { end: 9, duration: 2, detail: 1 }, { start: 1, end: 'm' }]) {
  console.log(performance.measure('span', options).toJSON());
}
console.log(module.parent, require('fs').R_OK, process.release.name, process.stdout.destroyed);

// What packages use if they find it.
const buffer = Buffer.alloc(4);
console.log(buffer.utf8Write('é', 1), buffer.hexSlice(0, 3), buffer.inspect(), buffer.offset);
console.log(console.createTask('a').run(() => 1), process.mainModule === module);
console.log(new Event('a').srcElement, new Event('a').returnValue);
