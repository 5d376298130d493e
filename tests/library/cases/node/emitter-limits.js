// The limits on listeners, and what the functions of `events` refuse.
const EventEmitter = require('node:events');
const attempt = (action) => { try { console.log(action()); } catch (error) { console.log(error.code, error.message); } };
process.removeAllListeners('warning').on('warning', ({ name, type, count }) => console.log(name, type, count));
const emitter = new EventEmitter().setMaxListeners(1);
for (let round = 0; round < 2; round++) {
  for (let i = 0; i < 3; i++) emitter.on('crowded', () => {});
  emitter.removeAllListeners('crowded');
}
EventEmitter.call(emitter);
const target = new EventTarget();
EventEmitter.setMaxListeners(4, target);
console.log([emitter, target, new EventTarget(), AbortSignal.abort()].map(EventEmitter.getMaxListeners));
console.log(emitter.on.name);
attempt(() => (EventEmitter.defaultMaxListeners = -1));
attempt(() => (EventEmitter.captureRejections = 'yes'));
attempt(() => new EventEmitter({ captureRejections: 1 }));
attempt(() => EventEmitter.setMaxListeners(2, {}));
attempt(() => EventEmitter.getEventListeners(7));
attempt(() => EventEmitter.on(emitter, 'a', null));
attempt(() => emitter.emit('error', { [Symbol.for('nodejs.util.inspect.custom')]: () => missing }));
