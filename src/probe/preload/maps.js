// Source maps, as ECMA-426 has them. V8 finds a script's map and Node decodes the mappings; what is
// left is to fetch it, and to work out which files it names.
'use strict';

const { SourceMap } = require('node:module');
const { dirname, isAbsolute, resolve } = require('node:path');
const { unescape } = require('node:querystring');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { readText } = require('./files.js');

const { findEntry } = SourceMap.prototype;
const MAX_MAP_BYTES = 64 * 1024 * 1024;
const DATA_URL = /^data:[^,]*?(;base64)?,/i;
const WORD = /[\p{ID_Continue}$]+/gu;
/** A server may put this line first, so that the map cannot be run as a script. */
const GUARD = /^\ufeff?(\)\]\}'.*\n)?/;
/** Bundlers make up addresses, such as webpack://app/./src/a.js. */
const MADE_UP = /^(?!file:)[\w+.-]+:(\/\/[^/]*\/(\.\/)?)?/;

/** @typedef {{path: string, text?: string}} Original */

/**
 * @typedef {object} Mapping
 * @property {(line: number, column: number) => (Original & {line: number, column: number}) | undefined} find
 *   all count from 0
 * @property {(line: number, column: number, from: number) => boolean} covers
 *   whether the code from that column up to the position is the original's, and not a compiler's own
 * @property {(word: string) => boolean} hasWord whether it may stand in an original
 * @property {Set<string>} paths of the originals
 */

/**
 * @param {string} address a URL, or a path as many tools write it
 * @param {string} base the file that it is relative to
 */
function resolveAddress(address, base) {
  if (isAbsolute(address)) return resolve(address);
  if (MADE_UP.test(address)) return address.replace(MADE_UP, (all, host) => (host ? '' : all));
  try {
    return fileURLToPath(new URL(address, pathToFileURL(base)));
  } catch {
    return resolve(dirname(base), address);
  }
}

/**
 * The plain maps that a map consists of, each with the position that it starts at.
 * @type {(map: any, line?: number, column?: number) => {offset: {line: number, column: number}, map: any}[]}
 */
function sectionsOf(map, line = 0, column = 0) {
  if (!map.sections) return [{ offset: { line, column }, map }];
  return map.sections.flatMap((/** @type {any} */ { offset, map: part }) =>
    sectionsOf(part, line + offset.line, (offset.line ? 0 : column) + offset.column),
  );
}

/** @type {(payload: any, base: string) => Mapping} */
function decode(payload, base) {
  /** @type {Original[]} */
  const originals = [];
  // Node is given a number for each source, since two sections may mean two files by one name.
  const sections = sectionsOf(payload).map(({ offset, map }) => {
    const root = map.sourceRoot ? map.sourceRoot.replace(/\/?$/, '/') : '';
    const sources = map.sources.map((/** @type {unknown} */ source, /** @type {number} */ at) => {
      if (typeof source !== 'string' || !source) return undefined;
      const path = resolveAddress(root + source, base);
      return originals.push({ path, text: map.sourcesContent?.[at] }) - 1;
    });
    // Without the semicolon, Node reads past a last segment that has no source.
    return { offset, map: { sources, mappings: `${map.mappings};` } };
  });
  const map = new SourceMap(/** @type {any} */ ({ sections }));
  /** @type {(line: number, column: number) => any} */
  const entryAt = (line, column) => findEntry.call(map, line, column);
  /** @type {Set<string> | undefined} */
  let words;
  const textOf = (/** @type {Original} */ { path, text }) => text ?? readText(path, MAX_MAP_BYTES);
  return {
    covers(line, column, from) {
      const { generatedLine, generatedColumn } = entryAt(line, column);
      return generatedLine === line && generatedColumn >= from;
    },
    hasWord(word) {
      words ??= new Set(originals.flatMap((each) => textOf(each)?.match(WORD) ?? []));
      return words.size === 0 || words.has(word);
    },
    paths: new Set(originals.map(({ path }) => path)),
    find(line, column) {
      const entry = entryAt(line, column);
      const original = originals[entry.originalSource];
      if (!original || !(entry.originalLine >= 0 && entry.originalColumn >= 0)) return undefined;
      return { ...original, line: entry.originalLine, column: entry.originalColumn };
    },
  };
}

/** @type {(data: string, isBase64: unknown) => string} */
const readData = (data, isBase64) =>
  isBase64 ? Buffer.from(data, 'base64').toString() : unescape(data);

/**
 * A script with a map that is missing or broken has none, and is shown as it ran.
 * @param {string} script its path
 * @param {string} url of its map
 */
function loadMap(script, url) {
  try {
    const [lead, isBase64] = DATA_URL.exec(url) ?? [];
    const base = lead ? script : resolveAddress(url, script);
    const text = lead ? readData(url.slice(lead.length), isBase64) : readText(base, MAX_MAP_BYTES);
    return decode(JSON.parse(text?.replace(GUARD, '') ?? ''), base);
  } catch {
    return undefined;
  }
}

/** @type {Map<string, string>} the text of the maps that a loader keeps out of its scripts */
const offered = new Map();
/** @type {Map<string, {url: string, mapping?: Mapping}>} jest compiles a file anew for each test file */
const latest = new Map();

/** @type {(script: string, text: string) => void} */
const offerMap = (script, text) => void offered.set(script, text);

/**
 * @param {string} script its path
 * @param {unknown} named the URL that it gives for its map, if any
 */
function findMap(script, named) {
  const text = offered.get(script);
  const url = text ? `data:;base64,${Buffer.from(text).toString('base64')}` : named;
  if (typeof url !== 'string') return undefined;
  // A map in a file of its own may have been written again.
  if (latest.get(script)?.url !== url || !DATA_URL.test(url)) {
    latest.set(script, { url, mapping: loadMap(script, url) });
  }
  return latest.get(script)?.mapping;
}

module.exports = { findMap, offerMap };
