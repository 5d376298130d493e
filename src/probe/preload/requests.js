// Makes a part of each request that the program serves. diagnostics_channel loads no module for it.
'use strict';

const { subscribe } = require('node:diagnostics_channel');
const { addon } = require('./addon.js');
const { listenToConnections, socketId, watchConnection, watchWrites } = require('./connections.js');
const { apply, oncePerPrototype, wrap } = require('./wrap.js');

/** @typedef {{part: number, response: any}} Exchange */

/** All but the path: the origin in a request to a proxy, with any credentials, and the query. */
const AROUND_PATH = /^[a-z][a-z\d+.-]*:\/\/[^/?#]*|[?#].*/gis;

/** @type {WeakMap<object, Exchange[]>} by socket, oldest first: several if the client pipelines */
const unanswered = new WeakMap();
/** @type {WeakMap<object, number>} the parts of HTTP/2 streams */
const streams = new WeakMap();

/**
 * Begins a request's part, which the rest of the running callback is in.
 * @param {string} method
 * @param {string} target
 */
function begin(method, target) {
  watchWrites();
  const path = target.replace(AROUND_PATH, '') || '/';
  const part = addon.beginPart(addon.partKinds.request, `${method} ${path}`);
  addon.enterPart(part);
  return part;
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
    const next = unanswered.get(args[0])?.[0];
    if (!next || next.response !== response) return apply(original, response, args);
    const outer = addon.enterPart(next.part);
    try {
      addon.assignPart(socketId(args[0]), next.part);
      return apply(original, response, args);
    } finally {
      addon.enterPart(outer);
    }
  });
}

/** @param {any} message */
function onStart({ request, response, socket }) {
  let exchanges = unanswered.get(socket);
  if (!exchanges) {
    unanswered.set(socket, (exchanges = []));
    watchConnection(socket);
  }
  const part = begin(request.method, request.url);
  // The parser calls back with the body, and the socket when it ends or fails.
  addon.assignPart(socket.parser?.getAsyncId() ?? 0, part);
  if (exchanges.push({ part, response }) === 1) addon.assignPart(socketId(socket), part);
  else oncePerPrototype(response, 'assignSocket', watchPipelining);
}

/** @param {any} message */
function onFinish({ response, socket }) {
  const exchanges = unanswered.get(socket);
  if (!exchanges || exchanges[0]?.response !== response) return;
  const { part } = /** @type {Exchange} */ (exchanges.shift());
  // The listeners that follow are this request's, even if another's code ended the response.
  addon.enterPart(part);
  end(part, response.statusCode, true);
}

/** @param {any} parser what it reads next is another request */
function onMessage(parser) {
  if (unanswered.has(parser.socket)) addon.assignPart(parser.getAsyncId(), 0);
}

/** @param {any} socket */
function onDestroy(socket) {
  for (const { part, response } of unanswered.get(socket)?.splice(0) ?? []) {
    const status = response._headerSent && response.socket ? response.statusCode : 0;
    end(part, status, response.writableEnded && !response.writableLength && !socket.errored);
  }
}

/** @param {any} message */
function onStream({ stream, headers }) {
  const isPushed = stream.id % 2 === 0;
  if (isPushed) return;
  const part = begin(headers[':method'], headers[':path'] ?? headers[':authority'] ?? '');
  streams.set(stream, part);
  const idKey = Object.getOwnPropertySymbols(stream).find(
    ({ description }) => description === 'async_id_symbol',
  );
  if (idKey) addon.assignPart(stream[idKey], part);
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
