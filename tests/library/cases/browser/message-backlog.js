// Messages that find their port busy are queued together, once its next delivery is over.
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => {
  console.log('message', data);
  if (data === 1) port2.postMessage(4);
  if (data === 2) port2.postMessage(5);
  queueMicrotask(() => setTimeout(() => console.log('timeout from', data)));
};
for (const n of [1, 2, 3]) port2.postMessage(n);
setTimeout(() => console.log('timeout from the script'));
