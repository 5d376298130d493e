// Describes the top frame's variables, and the objects they lead to, as JSON. It looks only at
// mirrors and at data properties, so none of the script's getters or proxies ever runs.
'use strict';

/** @import { Absent, Environment, Frame, Host, Mirror, Script, Value } from './types' */
/** @typedef {{name: string, value: string, object?: number}} Field */
/** @typedef {{id: number, label: string, state?: string, fields: Field[], more: number}} Box */

/** What one picture can hold. */
const MAX_VARIABLES = 24;
const MAX_OBJECTS = 12;
const MAX_FIELDS = 8;
const MAX_TEXT_LENGTH = 60;
/**
 * The engine searches a whole scope for each name, so asking it for them all takes quadratic time.
 * A picture gives up on a scope in which this many have no value yet, or none any more.
 */
const MAX_ABSENT = 250;
/** A scope with more names than this is listed once: what an eval adds to it would not fit anyway. */
const MAX_RELISTED = 100;
/** Values read in a whole run, which keeps the cost to about a tenth of a second. */
const BUDGET = 50_000;
/** Listing an object's keys costs about as much as reading one value for each so many. */
const KEYS_PER_VALUE = 16;

/** What a script is given, rather than declares. */
const IMPLICIT_NAMES = new Set([
  'arguments',
  'exports',
  'require',
  'module',
  '__filename',
  '__dirname',
]);

/** @param {string} text */
function clip(text) {
  return text.length > MAX_TEXT_LENGTH
    ? `${[...text.slice(0, MAX_TEXT_LENGTH)].slice(0, -1).join('')}…`
    : text;
}

/**
 * JSON.stringify escapes half a pair, which strict readers refuse.
 * @param {string} json
 */
function withoutLoneSurrogates(json) {
  return json.replace(/\\(?:\\|ud[89a-f]\w\w)/g, (escape) =>
    escape.length > 2 ? '\ufffd' : escape,
  );
}

/** @param {Value} value @returns {value is Mirror} */
function isMirror(value) {
  return typeof value === 'object' && value !== null && 'class' in value;
}

/** @param {Mirror | null} mirror @param {string} key */
function dataProperty(mirror, key) {
  return mirror && !mirror.isProxy ? mirror.getOwnPropertyDescriptor(key)?.value : undefined;
}

/** @param {Exclude<Value, Mirror>} value */
function showPrimitive(value) {
  if (typeof value === 'string') return `'${clip(value).replaceAll('\n', '\\n')}'`;
  if (typeof value === 'object' && value !== null) return '(unavailable)';
  if (typeof value === 'bigint') return `${clip(String(value))}n`;
  return Object.is(value, -0) ? '-0' : clip(String(value));
}

/**
 * The engine's own methods work on another realm's objects, and no script can have replaced these.
 * @param {Mirror} mirror
 */
function collectionOf(mirror) {
  const type = mirror.class === 'Map' ? Map : mirror.class === 'Set' ? Set : undefined;
  if (!type) return undefined;
  const object = mirror.unsafeDereference();
  return {
    size: /** @type {number} */ (Reflect.get(type.prototype, 'size', object)),
    type,
    object,
  };
}

/** @param {Mirror} mirror */
function lengthOf(mirror) {
  if (mirror.class === 'Array') return /** @type {number} */ (dataProperty(mirror, 'length'));
  if (!mirror.class.endsWith('Array')) return undefined;
  return /** @type {number} */ (
    Reflect.get(Uint8Array.prototype, 'length', mirror.unsafeDereference())
  );
}

/** @param {Mirror} mirror */
function labelOf(mirror) {
  if (mirror.isProxy) return mirror.class === 'Module' ? 'Module' : 'Proxy';
  if (mirror.callable) {
    const name = dataProperty(mirror, 'name');
    const kind = mirror.isClassConstructor ? 'class' : 'function';
    return typeof name === 'string' && name ? `${kind} ${clip(name)}` : kind;
  }
  const maker = dataProperty(mirror.proto, 'constructor');
  const name = isMirror(maker) ? dataProperty(maker, 'name') : undefined;
  const label = typeof name === 'string' && name ? clip(name) : mirror.class;
  const size = lengthOf(mirror) ?? collectionOf(mirror)?.size;
  return size === undefined ? label : `${label}(${size})`;
}

/**
 * What a date or a pattern holds in place of properties.
 * @param {Mirror} mirror
 * @returns {Field | undefined}
 */
function contentOf(mirror) {
  if (mirror.class === 'RegExp') {
    const source = Reflect.get(RegExp.prototype, 'source', mirror.unsafeDereference());
    return { name: 'source', value: clip(`/${source}/`) };
  }
  if (mirror.class !== 'Date') return undefined;
  const time = Date.prototype.getTime.call(mirror.unsafeDereference());
  return { name: 'time', value: new Date(time).toJSON() ?? 'Invalid Date' };
}

/** @type {WeakMap<Script, Set<string | undefined>>} */
const privateNames = new WeakMap();

/**
 * The private names in a class, if it is the user's. Its source is read only once.
 * @param {Host} host
 * @param {Value} maker
 */
function privateNamesOf(host, maker) {
  if (!isMirror(maker) || !maker.script || !host.fileId(maker.script.url)) return undefined;
  if (!privateNames.has(maker.script)) {
    const source = Function.prototype.toString.call(maker.unsafeDereference());
    privateNames.set(maker.script, new Set(source.match(/#[\p{ID_Continue}$]+/gu)));
  }
  return privateNames.get(maker.script);
}

/**
 * The private fields that the user's classes declare. Those of a timer or a socket are the
 * runtime's own, and say nothing of Node's.
 * @param {Host} host
 * @param {Mirror} mirror
 */
function privateKeysOf(host, mirror) {
  const keys = mirror.getOwnPrivateProperties();
  if (!keys.length) return keys;
  /** @type {ReturnType<typeof privateNamesOf>[]} */
  const classes = [];
  for (let proto = mirror.proto; proto && !proto.isProxy; proto = proto.proto)
    classes.push(privateNamesOf(host, dataProperty(proto, 'constructor')));
  return keys.filter((key) => classes.some((names) => names?.has(key.description)));
}

/** @param {Environment} scope */
function namesOf(scope) {
  const names = scope.listed ?? scope.names();
  if (names.length > MAX_RELISTED) scope.listed = names;
  return names;
}

/** One description of a frame. */
class Picture {
  /** @type {Field[]} */
  variables = [];
  /** @type {Map<Mirror, Box>} */
  boxes = new Map();
  cost = 0;

  /** @param {Host} host @param {(mirror: Mirror) => number} idOf */
  constructor(host, idOf) {
    this.host = host;
    this.idOf = idOf;
  }

  /** @param {string} name @param {Value} value @returns {Field} */
  field(name, value) {
    this.cost++;
    if (!isMirror(value)) return { name, value: showPrimitive(value) };
    let box = this.boxes.get(value);
    if (!box) {
      const label = labelOf(value);
      if (value.callable || this.boxes.size === MAX_OBJECTS) return { name, value: label };
      this.boxes.set(value, (box = { id: this.idOf(value), label, fields: [], more: 0 }));
    }
    return { name, value: box.label, object: box.id };
  }

  /** @param {string} name @param {Value} value @returns {boolean} whether it has a value */
  addVariable(name, value) {
    if (typeof value === 'object' && value !== null && !isMirror(value)) return false;
    this.variables.push(this.field(name, value));
    return true;
  }

  /**
   * Innermost scope first.
   * @param {Environment | null} scope
   * @param {Set<string>} givenGlobals
   */
  addScopes(scope, givenGlobals) {
    const seen = new Set(IMPLICIT_NAMES);
    for (; scope && this.variables.length < MAX_VARIABLES; scope = scope.parent) {
      if (scope.type === 'with') continue;
      const isGlobal = scope.type === 'object';
      const names = isGlobal ? Object.keys(scope.object.unsafeDereference()) : namesOf(scope);
      this.cost += names.length / KEYS_PER_VALUE;
      let absent = 0;
      for (const name of names) {
        if (this.variables.length === MAX_VARIABLES || absent === MAX_ABSENT) return;
        if (seen.has(name) || (isGlobal && givenGlobals.has(name))) continue;
        seen.add(name);
        if (isGlobal) this.addProperty(this.variables, scope.object, name, MAX_VARIABLES);
        else if (!this.addVariable(name, scope.getVariable(name))) absent++;
      }
    }
  }

  /**
   * @param {Field[]} fields
   * @param {Mirror} mirror
   * @param {string | symbol} key a symbol stands for a private name
   * @param {number} room
   */
  addProperty(fields, mirror, key, room = MAX_FIELDS) {
    const descriptor = fields.length < room ? mirror.getOwnPropertyDescriptor(key) : undefined;
    if (!descriptor) return;
    const name = clip(typeof key === 'string' ? key : (key.description ?? ''));
    fields.push(
      'value' in descriptor ? this.field(name, descriptor.value) : { name, value: '(getter)' },
    );
  }

  /**
   * @param {Box} box
   * @param {Mirror} mirror
   * @param {NonNullable<ReturnType<typeof collectionOf>>} collection
   */
  fillCollection(box, mirror, { size, type, object }) {
    const entries = Reflect.apply(type.prototype.entries, object, []);
    const { next } = (type === Map ? new Map() : new Set()).entries();
    for (let index = 0; index < Math.min(size, MAX_FIELDS); index++) {
      const entry = /** @type {unknown[]} */ (Reflect.apply(next, entries, []).value);
      const [key, value] = [0, 1].map((part) => mirror.makeDebuggeeValue(entry[part]));
      const name = type === Set ? `${index}` : isMirror(key) ? labelOf(key) : showPrimitive(key);
      box.fields.push(this.field(name, value));
    }
    box.more = size - box.fields.length;
  }

  /** @param {Box} box @param {Mirror} mirror */
  fill(box, mirror) {
    if (mirror.isProxy) {
      if (mirror.proxyTarget) box.fields.push(this.field('target', mirror.proxyTarget));
      return;
    }
    if (mirror.isPromise) {
      box.state = mirror.promiseState;
      if (box.state === 'fulfilled') box.fields.push(this.field('value', mirror.promiseValue));
      if (box.state === 'rejected') box.fields.push(this.field('reason', mirror.promiseReason));
      return;
    }
    const collection = collectionOf(mirror);
    if (collection) return this.fillCollection(box, mirror, collection);
    const length = lengthOf(mirror);
    const keys =
      length === undefined
        ? [...Object.keys(mirror.unsafeDereference()), ...privateKeysOf(this.host, mirror)]
        : Array.from({ length: Math.min(length, MAX_FIELDS) }, (_, index) => `${index}`);
    const count = length ?? keys.length;
    this.cost += keys.length / KEYS_PER_VALUE;
    const content = contentOf(mirror);
    if (content) box.fields.push(content);
    if (mirror.isError) this.addProperty(box.fields, mirror, 'message');
    const room = MAX_FIELDS - box.fields.length;
    for (const key of keys.slice(0, room)) this.addProperty(box.fields, mirror, key);
    box.more = Math.max(count - room, 0);
  }

  /** @param {Frame} frame @param {Set<string>} givenGlobals @param {boolean} showsThis */
  draw(frame, givenGlobals, showsThis) {
    if (showsThis && isMirror(frame.this) && frame.this.class !== 'global')
      this.addVariable('this', frame.this);
    this.addScopes(frame.environment, givenGlobals);
    // A map is walked in order of insertion, later entries included: breadth first.
    for (const [mirror, box] of this.boxes) this.fill(box, mirror);
    return JSON.stringify({ variables: this.variables, objects: [...this.boxes.values()] });
  }
}

/** @param {Host} host */
exports.newReader = function (host) {
  const givenGlobals = new Set(Object.getOwnPropertyNames(host.debuggee));
  /** @type {WeakMap<Mirror, number>} */
  const ids = new WeakMap();
  let lastId = 0;
  let spent = 0;

  /** @param {Mirror} mirror */
  function idOf(mirror) {
    if (!ids.has(mirror)) ids.set(mirror, ++lastId);
    return /** @type {number} */ (ids.get(mirror));
  }

  return {
    /**
     * Gives false once the budget is spent.
     * @param {Frame} frame
     * @param {boolean} showsThis
     */
    read(frame, showsThis) {
      const picture = new Picture(host, idOf);
      let json = picture.draw(frame, givenGlobals, showsThis);
      spent += picture.cost + 1;
      if (spent >= BUDGET) json = JSON.stringify({ variables: [], objects: [], spent: true });
      if (json !== frame.picture) host.variables(withoutLoneSurrogates((frame.picture = json)));
      return spent < BUDGET;
    },
  };
};
