// Seeded random programs whose output is the order in which their callbacks ran.
//
// Every callback has a name of its own and prints it first. Unless races are asked for, the output
// does not depend on timing, however long the machine stalls and wherever: see plans.js.
// `node generate.js SEED` prints one program.
'use strict';

const { PLANS, RACING_PLAN } = require('./plans');
const { promiseStatement } = require('./promises');
const { Random } = require('./random');

const MAX_DEPTH = 4;

const DEFAULTS = {
  size: 30, // about this many callbacks
  subclasses: true, // subclasses of Promise
  errors: true, // exceptions and rejections that reach the process
  blocking: true, // busy-waits, which let timers and immediates mix without a race
  io: true, // a start inside a callback of fs.stat
  races: false, // timers, immediates and I/O with no discipline at all
};

const HELPERS = {
  fs: `const fs = require('fs');`,
  Later: 'class Later extends Promise {}',
  block: `function block(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}`,
  deferred: `function deferred() {
  const gate = {};
  gate.promise = new Promise((resolve, reject) => Object.assign(gate, { resolve, reject }));
  return gate;
}`,
};

/**
 * The program being written. Statements are generated for a `place`: `{plan, depth, direct}`, where
 * `direct` means synchronously inside a macrotask, rather than in a tick or a microtask.
 */
class Program {
  constructor(seed, options) {
    this.random = new Random(seed);
    this.options = options;
    this.budget = 0;
    this.serial = 0;
    this.throwingTicks = 0;
    this.helpers = new Set();
    this.declarations = [];
    this.gates = [];
    this.handles = [];
    this.errors = options.errors
      ? this.random.weighted({ absorbed: 5, rejections: 4, fatal: 1 })
      : 'none';
  }

  name(prefix) {
    return prefix + ++this.serial;
  }

  /** Makes the program define one of HELPERS, and returns its name. */
  use(helper) {
    this.helpers.add(helper);
    return helper;
  }

  /** A variable that every callback can see. */
  variable(prefix, value) {
    const name = this.name(prefix);
    this.declarations.push(value === undefined ? `let ${name};` : `let ${name} = ${value};`);
    return name;
  }

  /** A function expression. `before` and `after` are lines around its random statements. */
  callback(
    prefix,
    place,
    { keyword = 'function', params = '', before = [], after = () => [] } = {},
  ) {
    const name = this.name(prefix);
    const inner = { ...place, depth: place.depth + 1 };
    this.budget--;
    const lines = [
      `console.log('${name}');`,
      ...before,
      ...this.statements(inner, this.random.pick([0, 0, 1, 1, 2, 3])),
      ...after(inner, name),
    ];
    return `${keyword} ${name}(${params}) ${braces(lines)}`;
  }

  /** A callback that the loop itself calls, so that what it throws reaches the process. */
  task(prefix, place, before = []) {
    const after = (_, name) =>
      this.mayThrow(prefix, place.plan) ? [`throw new Error('from ${name}');`] : [];
    return this.callback(prefix, place, { before, after });
  }

  mayThrow(prefix, plan) {
    if (this.errors === 'fatal') return this.random.chance(0.04);
    if (this.errors !== 'absorbed' || !plan.throwers.includes(prefix)) return false;
    if (!this.random.chance(0.15)) return false;
    // When a second tick throws, each version of Node resumes the queue at a different point.
    return prefix !== 'tick' || this.throwingTicks++ === 0;
  }

  /** Whether the program goes on after a rejection that nothing handles. */
  get survivesRejections() {
    return this.errors === 'absorbed' || this.errors === 'rejections';
  }

  exhausted(place) {
    return this.budget <= 0 || place.depth >= MAX_DEPTH;
  }

  statements(place, count) {
    const lines = [];
    while (lines.length < count && !this.exhausted(place)) lines.push(this.statement(place));
    return lines;
  }

  statement(place) {
    const queued = { ...place, direct: false };
    switch (this.random.weighted({ macrotask: 6, promise: 6, tick: 3, microtask: 2, clear: 1 })) {
      case 'macrotask':
        return place.plan.macrotask(this, place);
      case 'promise':
        return promiseStatement(this, queued);
      case 'tick':
        return `process.nextTick(${this.task('tick', queued)});`;
      case 'microtask':
        return `queueMicrotask(${this.task('micro', queued)});`;
      default:
        return this.handles.length > 0
          ? this.random.pick(this.handles)
          : `console.log('${this.name('sync')}');`;
    }
  }

  /** `call` as a statement, which now and then keeps its handle for some later `clear`. */
  clearable(call, clear) {
    if (!this.random.chance(0.3)) return `${call};`;
    const handle = this.variable('handle');
    this.handles.push(`${clear}(${handle});`);
    return `${handle} = ${call};`;
  }

  /** Lines that start on an empty loop and follow one plan until it is empty again. */
  act(size) {
    const { races, blocking, io } = this.options;
    const makePlan = races
      ? RACING_PLAN
      : this.random.pick(PLANS.filter((plan) => blocking || !plan.blocks)).make;
    const plan = makePlan(this);
    const place = { plan, depth: 0, direct: true };
    const lines = [];
    for (this.budget = size; this.budget > 0;) lines.push(this.statement(place));
    lines.push(...(plan.ending?.() ?? []));

    const opener = this.random.weighted({ none: 4, immediate: 1, stat: io ? 1 : 0 });
    if (opener === 'immediate') return [`setImmediate(${this.wrap('immediate', lines)});`];
    if (opener === 'stat') return [`${this.use('fs')}.stat('.', ${this.wrap('stat', lines)});`];
    return lines;
  }

  wrap(prefix, lines, params = '') {
    const name = this.name(prefix);
    return `function ${name}(${params}) ${braces([`console.log('${name}');`, ...lines])}`;
  }

  listeners() {
    // Engines word their own errors differently, so those are shown by name.
    const show = "console.log(' ', error.name === 'Error' ? error.message : error.name);";
    const listen = (event, prefix) =>
      `process.on('${event}', ${this.wrap(prefix, [show], 'error')});`;
    return [
      ...(this.errors === 'absorbed' ? [listen('uncaughtException', 'uncaught')] : []),
      ...(this.survivesRejections ? [listen('unhandledRejection', 'unhandled')] : []),
      ...(this.survivesRejections
        ? [`process.on('rejectionHandled', ${this.wrap('handled', [])});`]
        : []),
      ...(this.random.chance(0.3) ? [`process.on('exit', ${this.wrap('exit', [])});`] : []),
    ];
  }

  source() {
    const { size } = this.options;
    const lines = this.listeners();
    const encore = this.random.chance(0.25) ? Math.ceil(size / 3) : 0;
    lines.push(...this.act(size - encore));
    if (encore > 0) {
      this.gates = []; // or the second act would resume code written for the first act's plan
      lines.push(`process.once('beforeExit', ${this.wrap('beforeExit', this.act(encore))});`);
    }
    const helpers = [...this.helpers].map((helper) => HELPERS[helper]);
    return [...helpers, ...this.declarations, ...lines, `console.log('main');`, ''].join('\n');
  }
}

function braces(lines) {
  return `{\n${lines.join('\n').replace(/^/gm, '  ')}\n}`;
}

/** The source of a CommonJS program: always the same for one seed and the same options. */
function generate(seed, options = {}) {
  return new Program(seed, { ...DEFAULTS, ...options }).source();
}

module.exports = { generate };

if (require.main === module) process.stdout.write(generate(Number(process.argv[2] ?? 1)));
