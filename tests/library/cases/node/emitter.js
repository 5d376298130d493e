// EventEmitter's bookkeeping, and the microtask in which events.once and events.on resume.
const EventEmitter = require('node:events');
const { once, on, errorMonitor } = EventEmitter;
const say = (text) => (...args) => console.log(text, ...args);
const emitter = new EventEmitter();
emitter.on('removeListener', (name) => console.log('removed', name));
emitter.once('newListener', (name) => console.log('new', name));
const second = say('second');
emitter.on('a', () => emitter.off('a', second)).on('a', second).prependOnceListener('a', say('first'));
console.log(emitter.listenerCount('a'), emitter.emit('a', 1), emitter.emit('a', 2), emitter.emit('b'), emitter.eventNames());
emitter.on(errorMonitor, say('monitor'));
try { emitter.emit('error', 'text'); } catch (error) { console.log(error.code, error.message); }
try { emitter.on('a', 5); } catch (error) { console.log(error.code, error.message); }
console.log(emitter.removeAllListeners().eventNames());
function Old() { EventEmitter.call(this); }
Object.setPrototypeOf(Old.prototype, EventEmitter.prototype);
new Old().on('x', function () { console.log(this instanceof Old); }).emit('x');
const count = async (n) => { for (let i = 1; i <= n; i++) console.log('microtask', await i); };
(async () => {
  once(emitter, 'ready').then(say('once'));
  once(emitter, 'never').catch(say('once failed'));
  emitter.emit('ready', 1, 2);
  emitter.emit('error', 'oops');
  await count(5);
  const controller = new AbortController();
  (async () => { for await (const args of on(emitter, 'data', { signal: controller.signal })) console.log('on', args); })().catch((error) => console.log(error.name, error.code));
  emitter.emit('data', 1);
  emitter.emit('data', 2);
  controller.abort();
  await count(5);
  const capturing = new EventEmitter({ captureRejections: true });
  capturing.on('error', say('captured')).on('go', async () => { throw 'late'; }).emit('go');
  await count(2);
})();
