// import() takes turns with the script's own microtasks.
globalThis.hops = 0;
const hop = () => ++hops < 30 && queueMicrotask(hop);
queueMicrotask(hop);
import('./lib/hops.mjs').then(() => console.log('imported', hops));
