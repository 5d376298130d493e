// Makes a part of each request that the program serves. diagnostics_channel loads no module for it.
'use strict';

const { subscribe } = require('node:diagnostics_channel');
const { addon } = require('./addon.js');
const {
  idOfSocket,
  listenToConnections,
  watchConnection,
  watchWrites,
} = require('./connections.js');
const { apply, oncePerPrototype, wrap } = require('./wrap.js');

/** @typedef {{part: number, response: any}} Exchange */
/**
 * @typedef {object} Connection
 * @property {Exchange[]} unanswered oldest first: several if the client pipelines
 * @property {number} parserId which calls back with a request's body
 * @property {number} socketId which calls back when the connection ends or fails
 */

/** What comes before the path in a request to a proxy, with any credentials. */
const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/[^/]*/i;

/** @type {WeakMap<object, Connection>} by socket */
const connections = new WeakMap();
/** @type {WeakMap<object, number>} the parts of HTTP/2 streams */
const streams = new WeakMap();

/**
 * @param {string} method
 * @param {string} target
 */
function nameOf(method, target) {
  const query = target.indexOf('?');
  const path = query < 0 ? target : target.slice(0, query);
  return `${method} ${path[0] === '/' ? path : path.replace(ORIGIN, '') || '/'}`;
}

/**
 * @param {number} part
 * @param {number} status 0 if none was sent
 * @param {boolean} isWhole whether all of the response was
 */
function end(part, status, isWhole) {
  if (isWhole) return addon.endPart(part, 0, status);
  const before = status ? 'the response was complete' : 'it was answered';
  addon.endPart(part, addon.verdicts.failed, status, `aborted before ${before}`);
}

/**
 * A pipelined response is sent from the callback that finishes the one before it.
 * @param {object} prototype
 */
function watchPipelining(prototype) {
  wrap(prototype, 'assignSocket', (original, response, args) => {
    const next = connections.get(args[0])?.unanswered[0];
    if (!next || next.response !== response) return apply(original, response, args);
    const outer = addon.enterPart(next.part);
    try {
      addon.assignPart(idOfSocket(args[0]), next.part);
      return apply(original, response, args);
    } finally {
      addon.enterPart(outer);
    }
  });
}

/** @param {any} socket */
function connect(socket) {
  const parserId = socket.parser?.getAsyncId() ?? 0;
  /** @type {Connection} */
  const connection = { unanswered: [], parserId, socketId: idOfSocket(socket) };
  connections.set(socket, connection);
  watchConnection(socket);
  watchWrites();
  return connection;
}

/** @param {any} message */
function onStart({ request, response, socket }) {
  const { unanswered, parserId, socketId } = connections.get(socket) ?? connect(socket);
  const name = nameOf(request.method, request.url);
  const part = addon.beginRequest(name, parserId, unanswered.length ? 0 : socketId);
  if (unanswered.push({ part, response }) > 1) {
    oncePerPrototype(response, 'assignSocket', watchPipelining);
  }
}

/**
 * The listeners that follow are this request's, even if another's code ended the response.
 * @param {any} message
 */
function onFinish({ response, socket }) {
  const unanswered = connections.get(socket)?.unanswered;
  if (!unanswered || unanswered[0]?.response !== response) return;
  addon.finishRequest(unanswered[0].part, response.statusCode);
  unanswered.shift();
}

/** @param {any} parser what it reads next is another request */
function onMessage(parser) {
  const connection = connections.get(parser.socket);
  if (connection) addon.assignPart(connection.parserId, 0);
}

/** @param {any} socket */
function onDestroy(socket) {
  for (const { part, response } of connections.get(socket)?.unanswered.splice(0) ?? []) {
    const status = response._headerSent && response.socket ? response.statusCode : 0;
    end(part, status, response.writableEnded && !response.writableLength && !socket.errored);
  }
}

/** @param {any} message */
function onStream({ stream, headers }) {
  const isPushed = stream.id % 2 === 0;
  if (isPushed) return;
  watchWrites();
  const idKey = Object.getOwnPropertySymbols(stream).find(
    ({ description }) => description === 'async_id_symbol',
  );
  const name = nameOf(headers[':method'], headers[':path'] ?? headers[':authority'] ?? '');
  streams.set(stream, addon.beginRequest(name, idKey ? stream[idKey] : 0));
}

/** @param {any} message */
function onStreamClose({ stream }) {
  const part = streams.get(stream);
  if (!part) return;
  streams.delete(stream);
  const status = Number(stream.sentHeaders?.[':status'] ?? 0);
  end(part, status, status > 0 && !stream.aborted && !stream.rstCode);
}

function watchRequests() {
  listenToConnections({ onMessage, onDestroy });
  subscribe('http.server.request.start', onStart);
  subscribe('http.server.response.finish', onFinish);
  subscribe('http2.server.stream.created', onStream);
  subscribe('http2.server.stream.close', onStreamClose);
}

module.exports = { watchRequests };
