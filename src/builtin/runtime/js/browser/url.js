// `URL` for the addresses that pages fetch: http and https, with a plain host. Any other is refused.
'use strict';

const { defineMissing, unsupported } = require('../core/unsupported');
const { S_ } = require('../core/stored');
const { isAbsoluteUrl, URL: FileUrl } = require('../shared/url');
const { escape, onChange, parseQuery, replace, URLSearchParams } = require('./pairs');

const ORIGIN = /^(https?:)\/\/((?:[\w-]+\.)*[a-z][\w-]*|127\.0\.0\.1)(?::(\d{1,4}))?(?=[/?#]|$)/i;
const USUAL_PORTS = { 'http:': '80', 'https:': '443' };

/** @param {string} path */
function withoutDots(path) {
  /** @type {string[]} */
  const kept = [];
  for (const step of path
    .replace(/\/\.\.?$/, '$&/')
    .split('/')
    .slice(1)) {
    if (step === '..') kept.pop();
    else if (step !== '.') kept.push(step);
  }
  return `/${kept.join('/')}`;
}

/** @param {string} text @param {URL} base */
function resolve(text, { origin, pathname, protocol, search }) {
  if (text.startsWith('//')) return protocol + text;
  if (text.startsWith('/')) return origin + text;
  if (/^(#|$)/.test(text)) return origin + pathname + search + text;
  return origin + (text.startsWith('?') ? pathname : pathname.replace(/[^/]*$/, '')) + text;
}

/** @param {string} mark @param {unknown} text @param {RegExp} unsafe */
function marked(mark, text, unsafe) {
  const rest = `${text}`.startsWith(mark) ? `${text}`.slice(1) : `${text}`;
  return rest && mark + escape(rest, unsafe);
}

class URL {
  #path = '';
  #search = '';
  #hash = '';
  #params = new URLSearchParams();

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    let text = `${input}`.trim();
    const isRelative = !isAbsoluteUrl(text);
    if (isRelative && base === undefined)
      throw new TypeError("Failed to construct 'URL': Invalid URL");
    // What a module finds its own files with.
    if (`${isRelative ? base : text}`.startsWith('file:'))
      return /** @type {any} */ (new FileUrl(input, base));
    if (isRelative) text = resolve(text, new URL(base));
    const [origin, protocol, hostname, port] = ORIGIN.exec(text) ?? [];
    if (!origin || /[\\\t\n\r]|\/%2e/i.test(text))
      throw unsupported(S_('such a URL as {text}', { text }));
    const [, path, search, hash] = /^([^?#]*)([^#]*)(.*)/s.exec(text.slice(origin.length)) ?? [];
    this.protocol = protocol.toLowerCase();
    this.hostname = hostname.toLowerCase();
    this.port = !port || `${+port}` === Reflect.get(USUAL_PORTS, this.protocol) ? '' : `${+port}`;
    Object.assign(this, { pathname: path, search, hash });
    const follow = () => (this.#search = this.#params.size ? `?${this.#params}` : '');
    Object.defineProperty(this.#params, onChange, { value: follow });
  }

  get host() {
    return this.port ? `${this.hostname}:${this.port}` : this.hostname;
  }
  get origin() {
    return `${this.protocol}//${this.host}`;
  }
  get pathname() {
    return this.#path;
  }
  set pathname(path) {
    this.#path = withoutDots(marked('/', path, /[^!-~]|["#<>?`{}^|]/gu) || '/');
  }
  get search() {
    return this.#search;
  }
  set search(query) {
    this.#search = marked('?', query, /[^!-~]|["#'<>]/gu);
    this.#params[replace](parseQuery(this.#search), false);
  }
  get searchParams() {
    return this.#params;
  }
  get hash() {
    return this.#hash;
  }
  set hash(fragment) {
    this.#hash = marked('#', fragment, /[^!-~]|["<>`]/gu);
  }
  get href() {
    return this.origin + this.pathname + this.search + this.hash;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
defineMissing(URL, 'URL');

module.exports = { URL };
