// The error event comes before the thrower's microtasks, and a rejection's is a task.
addEventListener('error', (event) => { console.log(event.message, event.lineno > 0); queueMicrotask(() => console.log('from the listener')); });
addEventListener('error', (event) => { console.log('second'); event.preventDefault(); });
onunhandledrejection = ({ reason }) => { console.log('unhandled', reason); return false; };
onrejectionhandled = ({ reason }) => console.log('handled', reason);
const saved = Promise.reject('saved by an earlier task');
Promise.reject('lost');
setTimeout(() => saved.catch(console.log));
setTimeout(() => { queueMicrotask(() => console.log('from the timer')); throw new Error('timer'); }, 50);
queueMicrotask(() => { throw new RangeError('microtask'); });
reportError(new Error('reported'));
throw new TypeError('script');
