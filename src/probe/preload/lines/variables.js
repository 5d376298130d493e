// Describes a frame's variables, and the objects they lead to, in the JSON that the built-in loop's
// engine/js/variables.js writes. It reads only data properties, and never looks into a proxy, so none
// of the program's code runs.
'use strict';

const { types } = require('node:util');
const { addon } = require('../addon.js');
const { runAside } = require('./aside.js');

/** @typedef {import('./frames.js').Frame} Frame */
/** @typedef {{name: string, value: string, object?: number}} Field */
/** @typedef {{id: number, label: string, state?: string, fields: Field[], more: number}} Box */

/** What one picture can hold. */
const MAX_OBJECTS = 12;
const MAX_FIELDS = 8;
const MAX_TEXT_LENGTH = 60;
/** Values that can be read at one go, and how fast that comes back: about 1% of the time. */
const BUDGET = 50_000;
const REFILL_PER_MS = 10;
/** Listing an object's keys costs about as much as reading one value for each so many. */
const KEYS_PER_VALUE = 16;
const SPENT = '{"variables":[],"objects":[],"spent":true}';

// Tests replace all sorts of things, and count the calls.
const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const { apply, get } = Reflect;
const { stringify } = JSON;
const { isArray } = Array;
const { getTime, toJSON } = Date.prototype;
const { uptime } = process;
const [RealDate, mainGlobal] = [Date, globalThis];
const sourceOf = Function.prototype.toString;

/** @param {string} text */
function clip(text) {
  return text.length > MAX_TEXT_LENGTH
    ? `${[...text.slice(0, MAX_TEXT_LENGTH)].slice(0, -1).join('')}…`
    : text;
}

/** @type {(value: unknown) => value is object} */
const isObject = (value) =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** @param {object} object */
const isOpaque = (object) => types.isProxy(object) || types.isModuleNamespaceObject(object);

/** @type {(object: unknown, key: string) => unknown} */
const dataProperty = (object, key) =>
  isObject(object) && !isOpaque(object) ? getOwnPropertyDescriptor(object, key)?.value : undefined;

/** @param {unknown} value */
function showPrimitive(value) {
  if (typeof value === 'string') return `'${clip(value).replaceAll('\n', '\\n')}'`;
  if (typeof value === 'bigint') return `${clip(String(value))}n`;
  return Object.is(value, -0) ? '-0' : clip(String(value));
}

/** @param {object} object */
const collectionOf = (object) =>
  types.isMap(object) ? Map.prototype : types.isSet(object) ? Set.prototype : undefined;

/** @type {(object: object) => number | undefined} */
function lengthOf(object) {
  if (isArray(object)) return object.length;
  return types.isTypedArray(object) ? get(Uint8Array.prototype, 'length', object) : undefined;
}

/** @type {WeakMap<object, {name: string, isNodes: boolean}>} for each function or prototype */
const kinds = new WeakMap();
const PLAIN = { name: 'Object', isNodes: false };

/** @param {object} object */
function kindOf(object) {
  const isFunction = typeof object === 'function';
  const key = isFunction ? object : getPrototypeOf(object);
  let kind = key ? kinds.get(key) : PLAIN;
  if (kind) return kind;
  const maker = isFunction ? object : dataProperty(key, 'constructor');
  const own = dataProperty(maker, 'name');
  const name = typeof own === 'string' ? clip(own) : '';
  if (isFunction) {
    const word = /^class\b/.test(apply(sourceOf, object, [])) ? 'class' : 'function';
    kind = { name: `${word} ${name}`.trim(), isNodes: false };
  } else {
    kind = { name: name || 'Object', isNodes: addon.isNodes(maker) };
  }
  kinds.set(key, kind);
  return kind;
}

/** @param {object} object */
function labelOf(object) {
  // The probe's own stand-ins are proxies.
  if (typeof object === 'function' && types.isProxy(object)) return 'function';
  if (isOpaque(object)) return types.isProxy(object) ? 'Proxy' : 'Module';
  const { name } = kindOf(object);
  if (typeof object === 'function') return name;
  const collection = collectionOf(object);
  const size = collection ? get(collection, 'size', object) : lengthOf(object);
  return size === undefined ? name : `${name}(${size})`;
}

/** @type {WeakMap<object, number>} */
const ids = new WeakMap();
let lastId = 0;

/** One description of a frame. */
class Picture {
  /** @type {Map<object, Box>} */
  boxes = new Map();
  cost = 1;

  /** @type {(name: string, value: unknown) => Field} */
  field(name, value) {
    this.cost++;
    if (!isObject(value)) return { name, value: showPrimitive(value) };
    let box = this.boxes.get(value);
    if (!box) {
      const label = labelOf(value);
      if (typeof value === 'function' || this.boxes.size === MAX_OBJECTS) {
        return { name, value: label };
      }
      if (!ids.has(value)) ids.set(value, ++lastId);
      box = { id: Number(ids.get(value)), label, fields: [], more: 0 };
      this.boxes.set(value, box);
    }
    return { name, value: box.label, object: box.id };
  }

  /** @type {(box: Box, object: object, key: string) => void} */
  addProperty({ fields }, object, key) {
    const descriptor = getOwnPropertyDescriptor(object, key);
    if (!descriptor) return;
    const name = clip(key);
    fields.push(
      'value' in descriptor ? this.field(name, descriptor.value) : { name, value: '(getter)' },
    );
  }

  /** @type {(box: Box, object: object, collection: Map<any, any> | Set<any>) => void} */
  fillCollection(box, object, collection) {
    for (const [key, value] of apply(collection.entries, object, [])) {
      if (box.fields.length === MAX_FIELDS) break;
      const shown = isObject(key) ? labelOf(key) : showPrimitive(key);
      box.fields.push(this.field(types.isSet(object) ? `${box.fields.length}` : shown, value));
    }
    box.more = get(collection, 'size', object) - box.fields.length;
  }

  /** @type {(box: Box, object: object) => void} what some hold in place of properties */
  addContent(box, object) {
    if (types.isNativeError(object)) {
      this.addProperty(box, object, 'message');
    } else if (types.isRegExp(object)) {
      box.fields.push({
        name: 'source',
        value: clip(`/${get(RegExp.prototype, 'source', object)}/`),
      });
    } else if (types.isDate(object)) {
      const time = apply(toJSON, new RealDate(apply(getTime, object, [])), []);
      box.fields.push({ name: 'time', value: time ?? 'Invalid Date' });
    }
  }

  /** @type {(box: Box, object: object) => void} */
  fill(box, object) {
    if (isOpaque(object)) return;
    if (types.isPromise(object)) {
      const [state, result] = addon.readPromise(object);
      box.state = ['pending', 'fulfilled', 'rejected'][state];
      if (state) box.fields.push(this.field(state === 1 ? 'value' : 'reason', result));
      return;
    }
    const collection = collectionOf(object);
    if (collection) return this.fillCollection(box, object, collection);
    const length = lengthOf(object);
    let names = [];
    if (length === undefined) names = keys(object);
    else while (names.length < length && names.length < MAX_FIELDS) names.push(`${names.length}`);
    this.cost += names.length / KEYS_PER_VALUE;
    // A timer or a socket is mostly Node's own bookkeeping.
    if (kindOf(object).isNodes) names = names.filter((name) => !name.startsWith('_'));
    this.addContent(box, object);
    const room = MAX_FIELDS - box.fields.length;
    for (const name of names.slice(0, room)) this.addProperty(box, object, name);
    box.more = Math.max((length ?? names.length) - room, 0);
  }

  /** @param {Frame} frame */
  draw({ file, point, values = [], reader }) {
    const { points = [], lists = [] } = file?.table ?? {};
    /** @type {Field[]} */
    const variables = [];
    let next = 0;
    for (const [name, how] of lists[points[point].shows ?? -1] ?? []) {
      /** @type {any} */
      let value = typeof how === 'number' ? undefined : values[next++];
      if (!file?.declares(name)) continue;
      try {
        if (how !== 'value') value = how === 'call' ? value() : /** @type {any} */ (reader)(how);
      } catch {
        continue; // It has no value yet.
      }
      if (name === 'this' && (!isObject(value) || value === mainGlobal)) continue;
      variables.push(this.field(name, value));
    }
    // A map is walked in order of insertion, later entries included: breadth first.
    for (const [object, box] of this.boxes) this.fill(box, object);
    // JSON.stringify escapes half a pair, which strict readers refuse.
    return stringify({ variables, objects: [...this.boxes.values()] }).replace(
      /\\(?:\\|ud[89a-f]\w\w)/g,
      (escape) => (escape.length > 2 ? '\ufffd' : escape),
    );
  }
}

/** Sends pictures, for as long as the budget lasts. */
class Painter {
  #left = BUDGET;
  #filledAt = uptime();

  /**
   * Whether the frame's variables can be read now. If not, those last sent of it are taken back.
   * @param {Frame} frame
   */
  wants(frame) {
    if (this.#left > 0) return true;
    const now = uptime();
    const earned = Math.min((now - this.#filledAt) * 1000 * REFILL_PER_MS, BUDGET);
    // It starts again once there is enough for a few callbacks.
    if (earned >= BUDGET / 10) {
      this.#left = earned;
      return true;
    }
    if (frame.picture && frame.picture !== SPENT)
      addon.variables(frame.id, (frame.picture = SPENT));
    return false;
  }

  /** @param {Frame} frame */
  paint(frame) {
    if (!this.wants(frame)) return;
    runAside(() => this.#send(frame));
  }

  /** @param {Frame} frame */
  #send(frame) {
    const picture = new Picture();
    let json = SPENT;
    try {
      json = picture.draw(frame);
    } catch {
      // The program has used up the stack, or has broken something built in.
    }
    if ((this.#left -= picture.cost) <= 0) this.#filledAt = uptime();
    if (json !== frame.picture) addon.variables(frame.id, (frame.picture = json));
  }
}

module.exports = { Painter };
