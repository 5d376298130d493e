// Prints the public members of each built-in module and object that the built-in loop has, one
// object to a line. A function has "()" after its name. Given `with-absent`, one that is undefined has "?".
const fs = require('fs');
const net = require('net');

const MODULES = `assert assert/strict buffer console events fs fs/promises module net os path
  perf_hooks process timers timers/promises url util util/types`.split(/\s+/);
const SYMBOLS = ['asyncDispose', 'asyncIterator', 'dispose', 'iterator', 'toPrimitive'];
const GIVEN = [Object.prototype, Function.prototype, Uint8Array, Uint8Array.prototype, Error.prototype];

function membersOf(object) {
  const members = new Map();
  for (let link = object; link && !GIVEN.includes(link); link = Object.getPrototypeOf(link)) {
    for (const key of Reflect.ownKeys(link)) {
      const symbol = SYMBOLS.find((name) => Symbol[name] === key);
      const name = symbol ? `@${symbol}` : key;
      if (typeof name !== 'string' || /^(_|\d|prototype$|constructor$|super_$)/.test(name)) continue;
      if (members.has(name) || (typeof link === 'function' && name in Function.prototype)) continue;
      if (object instanceof Uint8Array ? name in Uint8Array.prototype : object === Buffer && name in Uint8Array) continue;
      try {
        const value = object[key];
        if (value !== undefined) members.set(name, typeof value === 'function' ? `${name}()` : name);
        else if (process.argv.includes('with-absent')) members.set(name, `${name}?`);
      } catch {
        members.set(name, name);
      }
    }
  }
  return [...members.values()].sort();
}

async function main() {
  const handle = await fs.promises.open(__filename);
  const objects = {
    ...Object.fromEntries(MODULES.map((name) => [name, require(name)])),
    'buffer.constants': require('buffer').constants,
    'fs.constants': fs.constants,
    'process.stdout': process.stdout,
    'require()': require,
    'require.resolve': require.resolve,
    'this module': module,
    'util.inspect': require('util').inspect,
    Buffer,
    URL,
    AbortSignal,
    performance,
    scheduler: require('timers/promises').scheduler,
    'a Buffer': Buffer.alloc(0),
    'a Dirent': fs.readdirSync(__dirname, { withFileTypes: true })[0],
    'a FileHandle': handle,
    'a mark': performance.mark('a'),
    'a Server': new net.Server(),
    'a Socket': new net.Socket(),
    'a Stats': fs.statSync(__filename),
    'a TextDecoder': new TextDecoder(),
    'a TextEncoder': new TextEncoder(),
    'a Timeout': setTimeout(() => {}),
    'a URL': new URL('file:///a'),
    'an AbortController': new AbortController(),
    'an AbortSignal': AbortSignal.abort(),
    'an Event': new CustomEvent('a'),
    'an EventEmitter': new (require('events'))(),
    'an Immediate': setImmediate(() => {}),
    'an iterator of events': require('events').on(new EventTarget(), 'a'),
  };
  for (const [name, object] of Object.entries(objects)) {
    console.log(`${name}: ${membersOf(object).join(' ')}`);
  }
  console.log(`globals: ${Object.getOwnPropertyNames(globalThis).sort().join(' ')}`);
  await handle.close();
}
main();
