// A sleep with a signal settles a few microtasks later than one without.
const { setTimeout: sleep } = require('node:timers/promises');
const controller = new AbortController();
let hops = 0;
const hop = () => ++hops < 12 && queueMicrotask(hop);
sleep(1000, null, { signal: controller.signal }).catch((error) => console.log(error.name, hops));
controller.abort();
queueMicrotask(hop);
