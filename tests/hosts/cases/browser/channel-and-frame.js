const { port1, port2 } = new MessageChannel();
port1.onmessage = () => {
  console.log('message');
  requestAnimationFrame(() => console.log('frame'));
};
port2.postMessage(null);
Promise.resolve().then(() => console.log('microtask'));
console.log('script');
