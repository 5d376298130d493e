// A port that is taken, then one that nobody listens on.
const net = require('net');
const first = net.createServer().listen(0, '127.0.0.1', () => {
  const { port, family } = first.address();
  const show = (error) => console.log(error.message.replace(port, 'PORT'), error.code, error.syscall, error.port === port);
  console.log(family, first.listening);
  net.createServer().listen(port, '127.0.0.1').on('error', (error) => {
    show(error);
    first.close(() => {
      first.close((error) => console.log(error.code));
      const socket = net.connect(port, '127.0.0.1');
      socket.on('error', show).on('close', (hadError) => console.log('close', hadError));
    });
  });
});
console.log(first.listening, net.isIP('::1'), net.isIPv4('127.0.0.1'), net.isIP('localhost'));
