// DOMException, which aborts, timeouts and the document throw.
'use strict';

/**
 * The names that predate named exceptions also have a number.
 * @type {Record<string, number>}
 */
const CODES = {
  IndexSizeError: 1,
  HierarchyRequestError: 3,
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidModificationError: 13,
  InvalidAccessError: 15,
  SecurityError: 18,
  NetworkError: 19,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
};

class DOMException extends Error {
  /**
   * @param {string} [message]
   * @param {string | ErrorOptions & { name?: string }} [options] or just the name
   */
  constructor(message = '', options = {}) {
    super(message, typeof options === 'object' ? options : {});
    const name = typeof options === 'object' ? (options.name ?? 'Error') : options;
    Object.defineProperty(this, 'name', { value: String(name), configurable: true });
  }

  get code() {
    return CODES[this.name] ?? 0;
  }

  get [Symbol.toStringTag]() {
    return 'DOMException';
  }
}

module.exports = { DOMException };
