// A port that is sent arrives as a new one, not yet started, with the messages that waited for it.
const { port1: near, port2: far } = new MessageChannel();
far.onmessage = () => console.log('the old port heard');
near.postMessage('before');
onmessage = ({ data, ports }) => {
  console.log('arrived', data.port === ports[0], data.port instanceof MessagePort, ports[0] === far);
  far.postMessage('from the old port');
  far.close();
  setTimeout(() => {
    console.log('starting');
    data.port.onmessage = (event) => {
      console.log('new port:', event.data);
      if (event.data === 'after') data.port.postMessage('reply');
    };
  }, 20);
};
near.onmessage = ({ data }) => console.log('near:', data);
postMessage({ port: far }, '*', [far]);
near.postMessage('after');
