// EventTarget and abort signals in Node, where a listener's exception comes back in a tick.
process.on('uncaughtException', (error) => console.log('uncaught', error));
const target = new EventTarget();
const twice = () => console.log('added twice');
target.addEventListener('a', twice);
target.addEventListener('a', twice);
target.addEventListener('a', () => console.log('capture'), true);
target.addEventListener('a', { handleEvent: (event) => console.log(event.detail, event.target === target) }, { once: true });
target.addEventListener('a', () => { throw 'thrown'; }, { once: true });
target.addEventListener('a', async () => { throw 'rejected'; }, { once: true });
target.addEventListener('a', (event) => { event.preventDefault(); event.stopImmediatePropagation(); });
target.addEventListener('a', () => console.log('never'));
console.log(target.dispatchEvent(new CustomEvent('a', { detail: 7, cancelable: true })), target.dispatchEvent(new Event('a')));
Promise.resolve().then(() => console.log('promise'));
const controller = new AbortController();
const any = AbortSignal.any([AbortSignal.any([controller.signal])]);
any.onabort = () => console.log('any', any.reason.name, any.reason.code, any.reason instanceof Error);
controller.signal.addEventListener('abort', (event) => console.log('source', any.aborted, event.isTrusted));
target.addEventListener('b', () => console.log('never'), { signal: controller.signal });
controller.abort();
target.dispatchEvent(new Event('b'));
try { AbortSignal.abort('why').throwIfAborted(); } catch (reason) { console.log(reason); }
try { new AbortSignal(); } catch (error) { console.log(error.code); }
AbortSignal.timeout(60000).onabort = () => console.log('never');
