// A listener that stops the abort event silences the script's later listeners, but not Node's own.
const { addAbortListener, on, once } = require('node:events');
const timers = require('node:timers/promises');
const { aborted } = require('node:util');

const controller = new AbortController();
const { signal } = controller;
signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
signal.addEventListener('abort', () => console.log('a later listener'));
addAbortListener(signal, () => console.log('addAbortListener'));

const waits = {
  setTimeout: timers.setTimeout(20, 1, { signal }),
  setImmediate: timers.setImmediate(1, { signal }),
  setInterval: timers.setInterval(20, 1, { signal }).next(),
  once: once(process, 'never', { signal }),
  on: on(process, 'never', { signal }).next(),
  aborted: aborted(signal, {}),
};
for (const [name, wait] of Object.entries(waits)) {
  wait.then(
    () => console.log(name, 'fulfilled'),
    (error) => console.log(name, error.name),
  );
}
controller.abort();
