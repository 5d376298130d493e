// The net module.
'use strict';

const { api } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { ipVersion, parseArguments } = require('./net/common');
const { Server } = require('./net/server');
const { Socket } = require('./net/socket');

/** @param {any[]} args */
function connect(...args) {
  const { options, callback } = parseArguments(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return callback ? socket.connect(options, callback) : socket.connect(options);
}

/** @param {new (...args: any[]) => object} Class */
const newIsOptional = (Class) => new Proxy(Class, { apply: (_, __, args) => new Class(...args) });

const SocketClass = newIsOptional(Socket);

/** @param {unknown} text */
const isIP = (text) => ipVersion(`${text}`);

module.exports = {
  connect: api('net.connect', connect),
  createConnection: api('net.createConnection', connect),
  createServer: api('net.createServer', (/** @type {any[]} */ ...args) => new Server(...args)),
  isIP,
  isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
  isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
  Server: newIsOptional(Server),
  Socket: SocketClass,
  Stream: SocketClass,
};

defineMissing(module.exports, 'net');
