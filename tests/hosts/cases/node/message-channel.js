const { port1, port2 } = new MessageChannel();
port2.on('message', (message) => {
  console.log('received', message);
  port2.close();
});
port1.postMessage({ foo: 'bar' });
Promise.resolve().then(() => console.log('promise'));
