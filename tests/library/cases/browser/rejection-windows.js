// A handler is late only if it comes after the event, and after the microtasks of its listeners.
const [direct, inMicrotask, inTimer, byNeighbour] = [1, 2, 3, 4].map((n) => Promise.reject(n));
const handle = (promise) => promise.catch(() => {});
addEventListener('unhandledrejection', (event) => {
  console.log('unhandled', event.reason);
  event.preventDefault();
  if (event.promise === direct) [direct, byNeighbour].forEach(handle);
  if (event.promise === inMicrotask) queueMicrotask(() => handle(inMicrotask));
  if (event.promise === inTimer) {
    setTimeout(() => {
      handle(inTimer);
      queueMicrotask(() => (onrejectionhandled = ({ reason }) => console.log('handled', reason)));
    }, 20);
  }
});
