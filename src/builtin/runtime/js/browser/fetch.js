// fetch, on the simulated network. The response is one task, and reading its body another.
'use strict';

const { api, decodeUtf8, encodeUtf8 } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { whenAborted } = require('../shared/event-target');
const { answer } = require('./network');
const { named, native, timers } = require('./tasks');

class Headers {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {any} [init] */
  constructor(init = {}) {
    for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init))
      this.append(name, value);
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(name.toLowerCase()) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.get(name) !== null;
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    this.#values.set(name.toLowerCase(), `${value}`);
  }

  /** @param {string} name @param {unknown} value */
  append(name, value) {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name.toLowerCase());
  }

  entries() {
    return [...this.#values].sort().values();
  }

  /** @param {(value: string, name: string) => void} visit */
  forEach(visit) {
    for (const [name, value] of this) visit(value, name);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

class Response {
  #body;
  bodyUsed = false;
  redirected = false;
  url = '';

  /**
   * @param {unknown} [body]
   * @param {{ status?: number, statusText?: string, headers?: unknown }} [init]
   */
  constructor(body, { status = 200, statusText = '', headers = {} } = {}) {
    this.#body = body instanceof Uint8Array ? decodeUtf8(body) : `${body ?? ''}`;
    this.status = status;
    this.statusText = statusText;
    this.ok = status >= 200 && status < 300;
    this.headers = new Headers(headers);
  }

  /** @param {string} method @param {(body: string) => unknown} convert */
  #read(method, convert) {
    return new Promise((resolve, reject) => {
      if (this.bodyUsed)
        throw new TypeError(
          `Failed to execute '${method}' on 'Response': body stream already read`,
        );
      this.bodyUsed = true;
      const finish = () => {
        try {
          resolve(convert(this.#body));
        } catch (error) {
          reject(error);
        }
      };
      native.postReply(`response.${method}`, finish, named(`body of ${this.url || 'a response'}`));
    });
  }

  text() {
    return this.#read('text', (body) => body);
  }

  json() {
    return this.#read('json', JSON.parse);
  }

  arrayBuffer() {
    return this.#read('arrayBuffer', (body) => encodeUtf8(body).buffer);
  }

  clone() {
    if (this.bodyUsed)
      throw new TypeError("Failed to execute 'clone' on 'Response': Response body is already used");
    return Object.assign(new Response(this.#body, this), { url: this.url });
  }
}
for (const name of ['arrayBuffer', 'json', 'text']) {
  Reflect.set(
    Response.prototype,
    name,
    api(`response.${name}`, Reflect.get(Response.prototype, name)),
  );
}
defineMissing(Response.prototype, 'response');

/** @param {unknown} resource @param {{ method?: string, signal?: any } | null} [options] */
function fetch(resource, options) {
  return new Promise((resolve, reject) => {
    const url = `${resource}`;
    const method = `${options?.method ?? 'GET'}`.toUpperCase();
    const signal = options?.signal;
    signal?.throwIfAborted();
    const { delayMs, status, statusText, body, type } = answer(method, url);
    const failure = status ? undefined : new TypeError('Failed to fetch');
    const arrive = () => {
      if (failure) return reject(failure);
      const init = { status, statusText, headers: { 'content-type': type } };
      resolve(Object.assign(new Response(body, init), { url }));
    };
    const task = native.awaitReply('fetch', arrive, named(`${method} ${url}`), delayMs);
    signal?.[whenAborted](() => {
      timers.cancel(task);
      reject(signal.reason);
    });
  });
}

module.exports = { fetch: api('fetch', fetch), Headers, Response };
