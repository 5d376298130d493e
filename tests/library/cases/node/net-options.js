// The options of servers and sockets. Each part has a server of its own.
const { once } = require('events');
const net = require('net');

const host = '127.0.0.1';

function refused(act) {
  try {
    act();
    console.log(`${act}`, 'passes');
  } catch (error) {
    console.log(`${act}`, error.code);
  }
}

async function withServer(options, serve, body) {
  const server = net.createServer(options, (socket) => serve(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  await body(server.address().port, server);
  await once(server.close(), 'close');
}

/** Prints these events as they come, until 'close'. */
function watch(label, socket, names = ['connect', 'error']) {
  for (const name of names) socket.on(name, (first) => console.log(label, name, first?.code ?? ''));
  return new Promise((resolve) => socket.on('close', resolve));
}

const drain = (socket) => socket.resume();

async function main() {
  await withServer({}, drain, async (port) => {
    const late = new AbortController();
    const socket = net.connect({ port, host, signal: late.signal }, () => late.abort('why'));
    await watch('aborted when connected:', socket);
    console.log(socket.errored.cause);

    const early = new AbortController();
    const closed = watch('aborted at once:', net.connect({ port, host, signal: early.signal }));
    early.abort();
    await closed;
    await watch('aborted before:', new net.Socket({ signal: AbortSignal.abort() }));
    await watch('aborted before connect:', net.connect({ port, host, signal: AbortSignal.abort() }).end(), ['error']);

    const unused = new AbortController();
    const settings = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 2000, family: 6, lookup() {} };
    await watch('plain:', net.connect({ port, host, signal: unused.signal, ...settings }).end(), ['connectionAttempt', 'connect']);

    for (const marks of [{ highWaterMark: 4 }, { writableHighWaterMark: 8, readableHighWaterMark: 0 }]) {
      const small = net.connect({ port, host, ...marks });
      console.log(small.readableHighWaterMark, small.writableHighWaterMark, small.write('abc'), small.write('de'));
      await watch('small:', small.end(), []);
    }

    refused(() => new net.Socket({ highWaterMark: -1 }));
    refused(() => new net.Socket({ signal: {} }));
    refused(() => new net.Socket({ keepAliveInitialDelay: '1' }));
    refused(() => new net.Socket({ encoding: 'bad' }));
    refused(() => new net.Socket().setTimeout(-1));
    refused(() => new net.Socket().setTimeout(1, 'x'));
    refused(() => new net.Socket().unref().connect({ port, host: 5 }));
    refused(() => new net.Socket().unref().connect({ port: null, host }));
    refused(() => new net.Socket().unref().connect({ port, host, autoSelectFamily: 1 }));
    refused(() => new net.Server({ highWaterMark: '1' }));
    refused(() => new net.Server().listen({ host }));
    refused(() => new net.Server().listen({ path: 5 }));
    refused(() => new net.Server().listen({ port: 0, host, signal: {} }));
  });

  const report = (socket) => {
    console.log('accepted with', socket.readableHighWaterMark, socket.writableHighWaterMark);
    socket.resume();
  };
  await withServer({ highWaterMark: 5, noDelay: true, keepAlive: true }, report, (port) =>
    watch('client:', net.connect(port, host).end(), []),
  );

  // A character that is cut in two by the network.
  for (const encoding of ['utf8', 'utf16le', 'base64']) {
    const whole = Buffer.from('a😀b', encoding === 'base64' ? 'utf8' : encoding);
    const halves = (socket) => {
      socket.write(whole.subarray(0, 4));
      socket.once('data', () => socket.end(whole.subarray(4)));
    };
    await withServer({}, halves, async (port) => {
      const socket = net.connect({ port, host, encoding });
      const pieces = [];
      socket.on('data', (text) => pieces.push(text) === 1 && socket.write('more'));
      await once(socket, 'close');
      console.log(socket.readableEncoding, pieces);
    });
  }

  await withServer({}, drain, async (port, server) => {
    server.maxConnections = 0;
    const closed = watch('dropped:', net.connect(port, host).resume(), []);
    const [ends] = await once(server, 'drop');
    console.log(Object.keys(ends), ends.localPort === port);
    await closed;
  });

  const stopped = net.createServer().listen({ port: 0, host, signal: AbortSignal.abort() });
  await once(stopped, 'close');
  console.log('listening:', stopped.listening);

  const both = net.createServer().listen({ port: 0, host, path: 'never.sock' });
  await once(both, 'listening');
  console.log('a port counts before a path:', both.address().address);
  both.close();

  const missing = net.connect(`${__filename}.none`);
  await watch('missing:', missing, ['connectionAttemptFailed', 'error']);
  console.log(net.isIP('127.0.0.1\0x'), net.Stream === net.Socket);
}
main();
