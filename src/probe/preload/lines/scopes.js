// Which variables each statement can see, and the code that reads them.
//
// Reading must not change what closures keep alive, nor slow a loop. So a variable that no closure
// uses is passed by value, by its own function's statements alone. The others are read by number,
// through one closure for each function, its reader, which leaves the rest to that of the function
// around it.
'use strict';

const { PREFIX } = require('./inserts.js');
const { forEachChild, isFunction, namesIn } = require('./tree.js');

/** @typedef {import('./tree.js').Node} Node */

/** As in variables.js. */
const MAX_VARIABLES = 24;
const KEY = `${PREFIX}k`;

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {Scope} scope
 * @property {number} from the position from which it has a value…
 * @property {number} until …and up to which that is sure
 * @property {boolean} captured
 * @property {number} [number]
 */

class Scope {
  /** @type {Map<string, Variable>} */
  variables = new Map();

  /**
   * @param {Scope | undefined} outer
   * @param {Routine | undefined} routine
   */
  constructor(outer, routine = outer?.routine) {
    this.outer = outer;
    this.routine = routine;
  }

  /** @type {(name: string, from?: number, until?: number) => void} */
  declare(name, from = 0, until = Infinity) {
    if (!this.variables.has(name)) {
      this.variables.set(name, { name, scope: this, from, until, captured: false });
    }
  }

  /** @type {(name: string) => Variable | undefined} */
  find(name) {
    return this.variables.get(name) ?? this.outer?.find(name);
  }
}

/** A function, a static block, or the body of the file. */
class Routine {
  usesThis = false;
  /** Before super(), `this` cannot be read. */
  isDerived = false;
  /** @type {Variable[]} those that its own reader gives */
  read = [];

  /** @type {Routine | undefined} the nearest whose reader its code can name */
  outer;

  /** @param {Scope | undefined} around */
  constructor(around) {
    this.outer = around?.routine;
    /** @type {number} */
    this.depth = (this.outer?.depth ?? 0) + 1;
    this.scope = new Scope(around, this);
    this.body = new Scope(this.scope);
  }
}

class Scopes {
  /** @type {Map<Node, Scope>} what holds inside each node that makes one */
  inside = new Map();
  /** @type {[string, Scope][]} */
  #uses = [];
  #lastNumber = 0;

  /**
   * @param {Node} program
   * @param {Node | undefined} top the body of the file: `program`, or a function that wraps it
   */
  constructor(program, top) {
    const routine = program === top ? new Routine(undefined) : undefined;
    const scope = routine?.body ?? new Scope(undefined);
    this.inside.set(program, scope);
    this.#visitAll(program, scope);
    for (const [name, from] of this.#uses) this.#resolve(name, from);
    const body = this.inside.get(top);
    if (body?.routine && [...this.inside.keys()].some((node) => node !== top && isFunction(node))) {
      for (const { variables } of [body, body.routine.scope]) {
        for (const variable of variables.values()) variable.captured = true;
      }
      // What a loader gives to the file is not the file's own.
      for (const name of top.params?.flatMap(namesIn) ?? []) {
        body.routine.scope.variables.delete(name);
      }
    }
  }

  /** @type {(name: string, from: Scope) => void} */
  #resolve(name, from) {
    const variable = from.find(name);
    if (!variable) return;
    const home = variable.scope.routine;
    variable.captured ||= home !== from.routine;
    if (name !== 'this') return;
    for (let routine = from.routine; routine; routine = routine.outer) {
      if (routine === home && variable.scope !== home.scope) break;
      routine.usesThis = true;
      if (routine === home) break;
    }
  }

  /** @type {(node: Node, scope: Scope, until?: number) => void} */
  #visitAll(node, scope, until) {
    forEachChild(node, (child) => this.#visit(child, scope, until));
  }

  /** @type {(node: Node, outer: Scope) => Scope} */
  #open(node, outer) {
    const scope = new Scope(outer);
    this.inside.set(node, scope);
    return scope;
  }

  /** @type {(node: Node, around: Scope) => Routine} */
  #visitFunction(node, around) {
    const routine = new Routine(around);
    this.inside.set(node, routine.body);
    if (node.type !== 'ArrowFunctionExpression') routine.scope.declare('this');
    for (const parameter of node.params ?? []) {
      for (const name of namesIn(parameter)) routine.scope.declare(name);
    }
    // A function among the parameters cannot name the reader, which is declared in the body.
    const parameters = new Scope(routine.scope);
    parameters.routine = routine.outer;
    for (const parameter of node.params ?? []) {
      if (parameter.type !== 'Identifier') this.#visit(parameter, parameters);
    }
    if (node.expression) this.#visit(node.body, routine.body);
    else this.#visitAll(node.params ? node.body : node, routine.body);
    return routine;
  }

  /** @type {(node: Node, scope: Scope, until?: number) => void} `until` is the end of a `case` */
  #visit(node, scope, until) {
    const hoisted = scope.routine?.scope ?? new Scope(undefined);
    switch (node.type) {
      case 'Identifier':
        return void this.#uses.push([node.name, scope]);
      case 'ThisExpression':
        return void this.#uses.push(['this', scope]);
      case 'MemberExpression':
        this.#visit(node.object, scope);
        return node.computed ? this.#visit(node.property, scope) : undefined;
      case 'Property':
      case 'MethodDefinition':
      case 'PropertyDefinition':
        return this.#visitMember(node, scope);
      case 'VariableDeclaration':
        for (const { id, end } of node.declarations) {
          for (const name of namesIn(id)) {
            if (node.kind === 'var') hoisted.declare(name);
            else scope.declare(name, end, until);
          }
        }
        return this.#visitAll(node, scope);
      case 'ImportDeclaration':
        for (const { local } of node.specifiers) {
          scope.declare(local.name);
          // In a cycle of imports it may have no value yet.
          Object.assign(scope.variables.get(local.name) ?? {}, { captured: true });
        }
        return;
      case 'FunctionDeclaration':
        if (node.id) (scope === scope.routine?.body ? hoisted : scope).declare(node.id.name);
        return void this.#visitFunction(node, scope);
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
      case 'StaticBlock':
        return void this.#visitFunction(node, scope);
      case 'ClassDeclaration':
        if (node.id) scope.declare(node.id.name, node.end, until);
        return this.#visitAll(node, scope);
      case 'CatchClause':
        scope = this.#open(node, scope);
        for (const name of namesIn(node.param)) scope.declare(name);
        return this.#visitAll(node, scope);
      case 'SwitchStatement':
        this.#visit(node.discriminant, scope);
        scope = this.#open(node, scope);
        for (const clause of node.cases) this.#visitAll(clause, scope, clause.end);
        return;
      case 'BlockStatement':
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.#visitAll(node, this.#open(node, scope));
      default:
        return this.#visitAll(node, scope);
    }
  }

  /** @type {(node: Node, scope: Scope) => void} */
  #visitMember(node, scope) {
    if (node.computed) this.#visit(node.key, scope);
    if (node.kind === 'constructor') {
      this.#visitFunction(node.value, scope).isDerived = true;
    } else if (node.type === 'PropertyDefinition') {
      scope = this.#open(node, scope);
      scope.declare('this');
      if (node.value) this.#visit(node.value, scope);
    } else {
      this.#visit(node.value, scope);
    }
  }

  /**
   * Has a reader give the variable to the code of `routine`, and returns its number. A block's
   * variable may have many lives at once, so it is read by the function that the block holds.
   * @type {(variable: Variable, routine: Routine) => number}
   */
  #numberOf(variable, routine) {
    const home = variable.scope.routine;
    const isInBlock = variable.scope !== home?.scope && variable.scope !== home?.body;
    let reader = routine;
    while (reader.outer && reader.depth > (home?.depth ?? 0) + Number(isInBlock)) {
      reader = reader.outer;
    }
    if (!reader.read.includes(variable)) reader.read.push(variable);
    return (variable.number ??= ++this.#lastNumber);
  }

  /**
   * What a statement shows, innermost first, and the arguments that it has to pass for that.
   * @param {Scope} scope
   * @param {number} at
   */
  visibleAt(scope, at) {
    const routine = /** @type {Routine} */ (scope.routine);
    /** @type {import('./inserts.js').Shown[]} */
    const list = [];
    /** @type {string[]} */
    const args = [];
    /** @param {Variable} variable */
    const add = (variable) => {
      const { name, captured, scope: home } = variable;
      const isOwn = home.routine === routine;
      const isInBlock = home !== routine.scope && home !== routine.body;
      if (captured && !(isOwn && isInBlock)) {
        list.push([name, this.#numberOf(variable, routine)]);
      } else if (captured || (name === 'this' && routine.isDerived)) {
        list.push([name, 'call']);
        args.push(`()=>${name}`);
      } else if (isOwn && variable.from <= at && at < variable.until) {
        list.push([name, 'value']);
        args.push(name);
      }
    };
    const self = routine.usesThis && scope.find('this');
    if (self) add(self);
    const seen = new Set(['this', 'arguments']);
    for (let around = /** @type {Scope | undefined} */ (scope); around; around = around.outer) {
      for (const variable of around.variables.values()) {
        if (list.length === MAX_VARIABLES) return { list, args };
        if (!seen.has(variable.name)) add(variable);
        seen.add(variable.name);
      }
    }
    return { list, args };
  }

  /**
   * The code that gives a frame its reader. Ask once every statement in the function is done.
   * @type {(node: Node, frame: string) => string}
   */
  readerOf(node, frame) {
    const routine = /** @type {Routine} */ (this.inside.get(node)?.routine);
    const outer = routine.outer && `${PREFIX}r${routine.outer.depth}`;
    const cases = routine.read.map(({ name, number }) => `${KEY}==${number}?${name}:`).join('');
    const reader = cases ? `${KEY}=>${cases}${outer ? `${outer}(${KEY})` : 0}` : (outer ?? '');
    return `{var ${PREFIX}r${routine.depth}=${frame}.o(${reader})}`;
  }
}

module.exports = { Scope, Scopes };
