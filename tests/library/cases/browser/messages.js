// Messages and zero timers share one order; a port holds its messages until it is started.
const { port1, port2 } = new MessageChannel();
const sent = { n: 1 };
port1.addEventListener('message', ({ data }) => console.log('port', data.n));
port2.postMessage(sent);
sent.n = 2;
addEventListener('message', ({ data, source }) => { console.log('window', data, source === window); queueMicrotask(() => console.log('microtask')); });
onmessage = () => console.log('handler');
setTimeout(() => console.log('timeout 1'));
postMessage('hello', '*');
postMessage('lost', 'https://example.invalid');
setTimeout(() => { console.log('timeout 2'); port1.start(); });
try { postMessage(() => {}); } catch (error) { console.log(error.name); }
