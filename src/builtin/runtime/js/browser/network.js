// The simulated network: what a request is answered with, and when. Nothing leaves the machine.
'use strict';

const files = require('../core/files');
const { S_ } = require('../core/stored');
const { offClock } = require('../core/library');
const { write } = require('../core/native');
const { unsupported } = require('../core/unsupported');
const { resolveFrom } = require('../shared/paths');
const { named, native } = require('./tasks');

/**
 * @typedef {object} Answer
 * @property {number} delayMs
 * @property {number} status 0 for a network error
 * @property {string} statusText
 * @property {string} body
 * @property {string} type
 */
/**
 * A "fetch:" line of a lesson's comment.
 * @typedef {object} Rule
 * @property {string} written its method and URL
 * @property {string} [method]
 * @property {RegExp} url
 * @property {number} [delayMs]
 * @property {number} [status]
 * @property {string} [body]
 * @property {boolean} [isUsed]
 */

const USUAL_DELAY_MS = 100;
const MS_PER_SECOND = 1000;
const COMMENT = /^\s*\/\*\s*loopscope\s*$(.*?)(?:^[\s*]*@|\*\/)/gms;
const RULE =
  /^(?:(?<method>[A-Z]+)\s+)?(?<url>\S+)(?:\s+(?<delay>\d+(?:\.\d+)?) ?(?<unit>m?s)\b)?(?:\s+(?<status>[2-5]\d\d|fail)(?!\S))?(?:\s+(?<body>.*))?$/;

/** @type {Record<number, string>} */
const STATUS_TEXTS = {
  200: 'OK',
  201: 'Created',
  204: 'No Content',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
};

/** @type {Rule[] | undefined} */
let rules;
let hasExplained = false;

/** @param {string} line @returns {Rule} */
function parseRule(line) {
  const { method, url, delay, unit, status, body } = RULE.exec(line)?.groups ?? {};
  if (!url) throw unsupported(S_('"fetch:" lines without a URL'));
  const pattern = url.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
  return {
    written: `${method} ${url}`,
    method,
    // One without a query stands for every query.
    url: new RegExp(`^${pattern}${url.includes('?') ? '' : '(\\?.*)?'}$`),
    delayMs: delay ? Number(delay) * (unit === 's' ? MS_PER_SECOND : 1) : undefined,
    status: status ? Number(status) || 0 : undefined,
    body,
  };
}

function readRules() {
  return [...files.main().text.matchAll(COMMENT)]
    .flatMap(([, header]) => [...header.matchAll(/^[ \t*]*fetch:(.*)/gm)])
    .map(([, line]) => parseRule(line.trim()));
}

/**
 * The first line that fits. Lines for one URL answer in turn, and the last of them goes on.
 * @param {string} method
 * @param {string} url
 */
function takeRule(method, url) {
  const fitting = (rules ??= readRules()).filter(
    (rule) => (rule.method ?? method) === method && rule.url.test(url),
  );
  const turns = fitting.filter(({ written }) => written === fitting[0].written);
  const rule = turns.find(({ isUsed }) => !isUsed) ?? turns.at(-1);
  if (rule) rule.isUsed = true;
  return rule;
}

/**
 * The file that a URL names, with the page's folder as the root; null if it names another host.
 * @param {string} url
 */
function findLocal(url) {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(url)) return null;
  const folder = files.main().path.replace(/[^/]*$/, '');
  const path = url.replace(/[?#].*/s, '').replace(/^\//, '');
  try {
    return files.native.find(resolveFrom(folder, decodeURIComponent(path)));
  } catch {
    return undefined;
  }
}

/** @param {string} body */
function typeOf(body) {
  if (/^\s*[[{]/.test(body)) return 'application/json';
  return /^\s*</.test(body) ? 'text/html' : 'text/plain';
}

/** @param {string} method @param {string} url @returns {Answer} */
function answer(method, url) {
  const rule = offClock(() => takeRule(method, url));
  const path = rule?.body === undefined && findLocal(url);
  if (!rule && !path && !hasExplained) {
    hasExplained = true;
    write(2, `simulated: ${url} gets 200 and {}\n`);
  }
  const { delayMs = USUAL_DELAY_MS, status = 200 } = rule ?? {};
  const body = rule?.body ?? (path ? offClock(() => files.read(path).text) : '{}');
  return { delayMs, status, statusText: STATUS_TEXTS[status] ?? '', body, type: typeOf(body) };
}

/** @param {string} url @param {() => void} run */
function awaitScript(url, run) {
  const delayMs = takeRule('GET', url)?.delayMs ?? USUAL_DELAY_MS;
  native.awaitReply('script', run, named(url), delayMs);
}

module.exports = { answer, awaitScript, findLocal, USUAL_DELAY_MS };
