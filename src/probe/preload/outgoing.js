// Tells of the requests that the program makes with http, https, fetch() or undici.
'use strict';

const { subscribe } = require('node:diagnostics_channel');
const { addon } = require('./addon.js');
const { listenToConnections, watchConnection } = require('./connections.js');
const { oncePerPrototype, watch } = require('./wrap.js');

const USER_AND_PASSWORD = /(?<=^[a-z]+:\/\/)[^/?#]*@/i;
/** A parameter that goes by such a name is a credential, as in a signed URL. */
const SECRET_VALUE =
  /([?&;][^=&;]*(?:auth|code|credential|jwt|key|pass|pwd|secret|session|sig|token)[^=&;]*=)[^&]*/gi;
const ABSOLUTE = /^[a-z]+:\/\//i;

/** Its constructor gives back what it is passed, so a subclass adds its fields to that. */
class Existing {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/**
 * A request's sequence while it waits, and 0 afterwards. A private field is as hidden from the
 * program as a WeakMap's entry, and costs the garbage collector far less.
 */
class Sequence extends Existing {
  #value = 0;

  /** @param {object} request */
  static of(request) {
    return #value in request ? request.#value : undefined;
  }

  /** @type {(request: object, value: number) => void} */
  static set(request, value) {
    (#value in request ? request : new Sequence(request)).#value = value;
  }
}

/** @type {WeakMap<object, number>} undici's requests do not keep theirs */
const statuses = new WeakMap();

/**
 * @param {string} method
 * @param {string} origin
 * @param {string} path a whole URL, in a request to a proxy; a host and port, for CONNECT
 */
function describe(method, origin, path) {
  const url =
    path[0] !== '/' && (method === 'CONNECT' || ABSOLUTE.test(path)) ? path : origin + path;
  const bare = url.includes('@') ? url.replace(USER_AND_PASSWORD, '') : url;
  return `${method} ${bare.includes('=') ? bare.replace(SECRET_VALUE, '$1***') : bare}`;
}

/**
 * Under TLS, the handle that waits is the one beneath.
 * @param {any} socket
 * @returns {number}
 */
function waitingId(socket) {
  const handle = socket?._handle;
  return (handle?._parent ?? handle)?.getAsyncId?.() ?? 0;
}

/**
 * @param {object} request
 * @param {any} socket
 */
function carry(request, socket) {
  const sequence = Sequence.of(request);
  if (sequence) addon.carryOutgoing(sequence, waitingId(socket));
}

/**
 * @param {object} request
 * @param {number} [status]
 * @param {string} [problem]
 */
function end(request, status, problem) {
  const sequence = Sequence.of(request);
  if (!sequence) return;
  Sequence.set(request, 0);
  addon.endOutgoing(sequence, status, problem);
}

/**
 * An error's message may quote the URL, and its code does not.
 * @param {any} request
 * @param {any} error
 */
function fail(request, error) {
  const status = request.res?.statusCode ?? statuses.get(request);
  end(request, status, typeof error?.code === 'string' ? error.code : 'aborted');
}

/** @param {object} prototype */
function watchAborts(prototype) {
  watch(prototype, 'destroy', (request, [error]) => fail(request, error));
}

/** @type {object | undefined} the prototype of the latest request, whose aborts are watched */
let knownPrototype;

/**
 * Called as a request is made, from Node 22 on, and once all of it has been handed to a socket.
 * @param {any} message
 */
function onRequest({ request }) {
  const { socket } = request;
  if (socket) watchConnection(socket);
  if (Sequence.of(request) !== undefined) return carry(request, socket);
  if (request.destroyed || request.res?.complete) return;
  if (Object.getPrototypeOf(request) !== knownPrototype) {
    knownPrototype = Object.getPrototypeOf(request);
    oncePerPrototype(request, 'destroy', watchAborts);
  }
  const origin = `${request.protocol}//${request.getHeader('host') ?? request.host}`;
  const name = describe(request.method, origin, request.path);
  Sequence.set(request, addon.beginOutgoing(name, waitingId(socket)));
}

/** @param {any} message an answer may come before all of the request has been sent */
function onResponse({ request }) {
  if (!request.writableEnded) onRequest({ request });
}

/** @param {any} parser */
function onMessage({ incoming }) {
  const status = incoming?.statusCode;
  const isInterim = status < 200 && status !== 101;
  if (incoming?.req && !isInterim) end(incoming.req, status);
}

/** @param {any} socket */
function onDestroy({ _httpMessage: request, errored }) {
  if (request) fail(request, errored ?? { code: 'ECONNRESET' });
}

/** @param {any} message */
function onUndiciRequest({ request }) {
  const { method, origin, path } = request;
  const name = describe(method, String(origin ?? '').replace(/\/$/, ''), path);
  Sequence.set(request, addon.beginOutgoing(name, 0));
}

/** @param {any} message */
function onUndiciSend({ request, socket }) {
  carry(request, socket);
  // No channel tells when such a request has its answer, and its socket outlasts it.
  if (request.upgrade || request.method === 'CONNECT') end(request);
}

function watchOutgoing() {
  listenToConnections({ onMessage, onDestroy });
  /** @type {Record<string, (message: any) => unknown>} */
  const listeners = {
    'http.client.request.created': onRequest,
    'http.client.request.start': onRequest,
    'http.client.response.finish': onResponse,
    'http.client.request.error': ({ request, error }) => fail(request, error),
    'undici:request:create': onUndiciRequest,
    'undici:client:sendHeaders': onUndiciSend,
    'undici:request:headers': ({ request, response }) => statuses.set(request, response.statusCode),
    'undici:request:trailers': ({ request }) => end(request, statuses.get(request)),
    'undici:request:error': ({ request, error }) => fail(request, error),
  };
  for (const [name, listener] of Object.entries(listeners)) subscribe(name, listener);
}

module.exports = { watchOutgoing };
