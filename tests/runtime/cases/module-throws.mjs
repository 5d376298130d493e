// An error at the top of a module arrives as a rejection, among the microtasks and before the ticks.
let hops = 0;
const hop = () => ++hops < 30 && queueMicrotask(hop);
queueMicrotask(hop);
process.nextTick(() => console.log('tick', hops));
process.on('uncaughtException', (error, origin) => console.log(error.message, origin, hops));
throw new Error('boom');
