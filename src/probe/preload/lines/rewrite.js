// Puts calls to frames.js into a file's code: as each function begins and ends, and at each point
// where the built-in loop's engine has a step.
//
// What is inserted keeps to some rules, so that nothing which Node says about the code changes:
// - It goes at the end of the line before, where it can, and then moves no column that matters.
// - It never wraps an expression that V8 may quote, as in "a.b is not a function".
// - It has no semicolon within a line, for that is where node:assert stops quoting.
'use strict';

const { readFileSync } = require('node:fs');
const { compileFunction } = require('node:vm');
const { lineStarts, MAX_ARGUMENTS, PREFIX, withInserts } = require('./inserts.js');
const { forEachChild, isFunction, namesIn, withoutParentheses } = require('./tree.js');

/** The build puts it here. It is loaded so that no hook of the program's sees it. */
const acorn = /** @type {typeof import('acorn')} */ ({});
const filename = `${__dirname}/acorn/acorn.js`;
compileFunction(readFileSync(filename, 'utf8'), ['exports', 'module'], { filename })(acorn, {});

/** @typedef {import('./tree.js').Node} Node */
/** @typedef {import('./inserts.js').Point} Point */

/**
 * @typedef {object} Options
 * @property {number} file a number that no other rewritten script in the thread has
 * @property {'commonjs' | 'module' | 'script' | 'eval'} goal the last is a script whose top level has
 *   steps too
 * @property {boolean} variables
 * @property {number} [lineOffset]
 * @property {number} [columnOffset]
 */

/**
 * The function whose code is being visited.
 * @typedef {object} Routine
 * @property {number} point
 * @property {Node} node
 * @property {Set<string>} hoisted names of `var`s, and of functions in blocks
 * @property {boolean} usesArguments
 */

const FRAME = `${PREFIX}f`;
const RUNTIME = `true.${PREFIX}`;
const SPACE = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
const HASHBANG = /^(#!.*(\r\n|[\n\r]))?/;

/** @type {(key: Node) => string} */
const nameOfKey = ({ type, name, value }) =>
  type === 'PrivateIdentifier' ? `#${name}` : (name ?? String(value));

/** @type {(parameter: Node) => string} code for what was passed to it; a pattern was an object */
function valueOf({ type, name, left, argument }) {
  if (type === 'RestElement') return argument.name ? `${argument.name}[0]` : RUNTIME;
  return left ? valueOf(left) : (name ?? RUNTIME);
}

/** @type {(node: Node) => boolean} */
const isConstant = ({ type, operator, argument }) =>
  type === 'Literal' || (operator === 'void' && isConstant(argument));

/** @param {Node} node */
function takesItsName(node) {
  const { type, id } = withoutParentheses(node);
  return !id && /^(ArrowFunction|Function|Class)Expression$/.test(type);
}

/**
 * The `name` that a function or a class will have; null if that is computed.
 * @type {(node: Node, parent: Node) => string | null}
 */
function nameOf(node, parent) {
  if (node.id) return node.id.name;
  if (parent.key && parent.key !== node) {
    const lead = parent.kind === 'get' || parent.kind === 'set' ? `${parent.kind} ` : '';
    return parent.computed ? null : lead + nameOfKey(parent.key);
  }
  if (parent.type === 'ExportDefaultDeclaration') return 'default';
  const assigns = /^(VariableDeclarator|Assignment)/.test(parent.type);
  return (assigns && (parent.id ?? parent.left).name) || '';
}

/**
 * Whether the value of an `await` or a `yield` goes where no error message quotes it.
 * @type {(node: Node, parent: Node) => boolean}
 */
function isNeverQuoted(node, parent) {
  if (parent.type === 'VariableDeclarator') return parent.id.type === 'Identifier';
  if (parent.type === 'AssignmentExpression') return !parent.left.type.endsWith('Pattern');
  if (parent.type === 'CallExpression') return parent.callee !== node;
  return /^(Expression|Return|If)Statement$/.test(parent.type);
}

/**
 * The function in which a test runner has wrapped a whole file, to run it as a script.
 * @param {Node} program
 */
function findWrapper(program) {
  const statements = program.body.filter((/** @type {Node} */ each) => !each.directive);
  if (statements.length !== 1 || statements[0].type !== 'ExpressionStatement') return undefined;
  const value = withoutParentheses(statements[0].expression);
  const wrapper = value.properties?.length === 1 ? value.properties[0].value : value;
  return wrapper && isFunction(wrapper) ? wrapper : undefined;
}

const ANY_NAME = '*';

class Rewriter {
  /** @type {{at: number, text: string}[]} */
  inserts = [];
  /** @type {Point[]} */
  points = [];
  /** @type {Map<string, number>} the lists of variables, as JSON, and the index of each */
  lists = new Map();
  /** @type {Routine | undefined} none at the top of a script, whose variables would be globals */
  routine;
  /** @type {import('./scopes.js').Scope | undefined} */
  scope;

  /** @param {string} source @param {Options} options @param {Node} program */
  constructor(source, options, program) {
    this.source = source;
    this.options = options;
    this.starts = lineStarts(source);
    this.top = options.goal === 'script' ? findWrapper(program) : program;
    if (options.variables) this.scopes = new (require('./scopes.js').Scopes)(program, this.top);
    this.scope = this.scopes?.inside.get(program);
  }

  /** @type {(at: number, text?: string) => {text: string}} */
  insert(at, text = '') {
    const insert = { at, text };
    this.inserts.push(insert);
    return insert;
  }

  /** @type {(node: Node, parent: Node, before: string, after: string) => void} */
  wrap(node, parent, before, after) {
    this.insert(node.start, before);
    this.visit(node, parent);
    this.insert(node.end, after);
  }

  /** @param {number} at */
  lineOf(at) {
    let low = 0;
    for (let high = this.starts.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle] <= at) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @type {(node: Node) => Point['end']} */
  endOf({ end }) {
    const line = this.lineOf(end);
    return [line, end - this.starts[line]];
  }

  /** @param {number} at */
  nextToken(at) {
    SPACE.lastIndex = at;
    SPACE.test(this.source);
    return SPACE.lastIndex;
  }

  /** @type {(at: number, start: number, facts: Partial<Point>) => number} */
  addPoint(at, start, facts) {
    const line = this.lineOf(at);
    const base = this.starts[line];
    const from = Math.max(start - base, 0);
    return this.points.push({ line, column: at - base, from, ...facts }) - 1;
  }

  /** @param {Node} node */
  pointOf(node, start = node.start) {
    // The step is at the first token that does anything, which may be on a later line.
    const operand = /^(Return|Throw)/.test(node.type) && node.argument;
    let at = (operand || node).start;
    const inner = withoutParentheses(operand || node);
    if (inner.type === 'ArrowFunctionExpression') at = inner.start;
    else while (this.source[at] === '(') at = this.nextToken(at + 1);
    if (operand && this.lineOf(at) === this.lineOf(node.start)) at = node.start;
    return this.addPoint(at, start, { within: this.routine?.point });
  }

  /**
   * The expression that tells of a step at `node`. It is never undefined.
   * @param {Node} node
   * @param {number} start of the statement or the declarator
   */
  step(node, start = node.start) {
    const point = this.pointOf(node, start);
    if (!this.scopes || !this.scope) return `${FRAME}.s(${point})`;
    const { list, args } = this.scopes.visibleAt(this.scope, start);
    const json = JSON.stringify(list);
    if (!this.lists.has(json)) this.lists.set(json, this.lists.size);
    this.points[point].shows = this.lists.get(json);
    return `${FRAME}.s(${point})&&${FRAME}.v(${args})`;
  }

  /**
   * The node at which a statement has a step, once, before it does anything else.
   * @type {(node: Node) => Node | undefined}
   */
  firstStepOf(node) {
    switch (node?.type) {
      case 'ExpressionStatement':
        return isConstant(node.expression) && !this.isAtTopOfModule() ? undefined : node.expression;
      case 'ReturnStatement':
      case 'ThrowStatement':
      case 'BreakStatement':
      case 'ContinueStatement':
      case 'DebuggerStatement':
        return node;
      case 'VariableDeclaration':
        return node.declarations[0].init;
      case 'ClassDeclaration':
        return node.superClass ? node : undefined;
      case 'IfStatement':
        return isConstant(node.test) ? undefined : node.test;
      case 'SwitchStatement':
        return node.discriminant;
      case 'ForStatement':
        return node.init?.declarations ? this.firstStepOf(node.init) : node.init;
      case 'ForInStatement':
      case 'ForOfStatement':
        return node.right;
      case 'LabeledStatement':
        return this.firstStepOf(node.body);
      case 'ExportNamedDeclaration':
      case 'ExportDefaultDeclaration':
        return this.firstStepOf(node.declaration);
      default:
        return undefined;
    }
  }

  isAtTopOfModule() {
    return this.routine?.node.sourceType === 'module';
  }

  /** @param {Node} statement */
  stepBefore(statement) {
    const first = this.routine && this.firstStepOf(statement);
    if (!first) return '';
    const returnsNothing = statement.type === 'ReturnStatement' && !statement.argument;
    return `{${this.step(first, statement.start)}}${returnsNothing ? `{${FRAME}.r()}` : ''}`;
  }

  /**
   * The semicolon that an insert needs after a statement, if that has left its own to the line's end.
   * @type {(statement: Node, next: number) => string}
   */
  semicolonAfter({ end }, next) {
    return this.source[end - 1] === ';' || this.lineOf(end) === this.lineOf(next) ? '' : ';';
  }

  /** @type {(statements: Node[], parent: Node, start: number) => void} */
  visitList(statements, parent, start) {
    statements.forEach((statement, index) => {
      const step = this.stepBefore(statement);
      const previous = statements[index - 1];
      if (step && !previous) this.insert(start, step);
      else if (step)
        this.insert(previous.end, this.semicolonAfter(previous, statement.start) + step);
      this.visit(statement, parent);
    });
  }

  /** @type {(statement: Node, parent: Node) => void} the body of an `if`, or of a loop */
  visitBranch(statement, parent) {
    const step = this.stepBefore(statement);
    if (step) this.wrap(statement, parent, `{${step}`, '}');
    else this.visit(statement, parent);
  }

  /** @type {(node: Node, parent: Node) => void} the test of a loop, or its update */
  visitClause(node, parent) {
    if (this.routine) this.insert(node.start, `${this.step(node)},`);
    this.visit(node, parent);
  }

  /** @param {Node} node */
  visitFor(node) {
    const { init, test, update, body } = node;
    const first = this.points.length - Number(Boolean(this.firstStepOf(node)));
    if (init) this.visit(init, node);
    if (test) this.visitClause(test, node);
    const inBody = this.points.length;
    this.visitBranch(body, node);
    if (!update) return;
    // A turn of the loop visits each line once.
    const line = this.lineOf(update.start);
    const isVisited =
      this.points.length > inBody &&
      this.points
        .slice(Math.max(first, 0))
        .some((point) => point.line === line && point.within === this.routine?.point);
    if (isVisited) this.visit(update, node);
    else this.visitClause(update, node);
  }

  /** @param {Node} node */
  visitForEach(node) {
    this.visit(node.left, node);
    this.visit(node.right, node);
    if (node.type === 'ForInStatement' || !this.routine) return this.visitBranch(node.body, node);
    this.insert(node.body.start, 'try{');
    this.visitBranch(node.body, node);
    this.insert(node.body.end, `}finally{${FRAME}.h(${this.pointOf(node)})}`);
  }

  /** @param {Node} node */
  visitDeclaration(node) {
    const takesPatterns = !node.kind.endsWith('using');
    node.declarations.forEach((/** @type {Node} */ declarator, /** @type {number} */ index) => {
      if (node.kind === 'var') {
        for (const name of namesIn(declarator.id)) this.routine?.hoisted.add(name);
      }
      if (index && declarator.init && this.routine && takesPatterns) {
        const step = this.step(declarator.init, declarator.start);
        this.insert(node.declarations[index - 1].end, `,{}=${step}`);
      }
      this.visit(declarator, node);
    });
  }

  /** @type {(node: Node, parent: Node, method: string, more?: string) => void} */
  passThrough(node, parent, method, more = '') {
    const [open, close] = node.type === 'SequenceExpression' ? ['(', ')'] : ['', ''];
    this.wrap(node, parent, ` ${FRAME}.${method}(${open}`, `${close}${more})`);
  }

  /**
   * The addon sees an `await` for itself, through V8's promise hook, and so an async `yield` too.
   * @type {(node: Node, parent: Node) => void}
   */
  visitPause(node, parent) {
    const { argument, delegate } = node;
    const point = this.pointOf(node);
    const tellsOfResuming = isNeverQuoted(node, parent);
    if (tellsOfResuming) this.insert(node.start, `${FRAME}.b(`);
    if (node.type === 'YieldExpression') this.points[point].yields = true;
    if (node.type === 'AwaitExpression' || this.routine?.node.async) {
      if (argument) this.visit(argument, node);
    } else if (argument) {
      this.passThrough(argument, node, delegate ? 'd' : 'y', `,${point}`);
    } else {
      this.insert(node.end, ` ${FRAME}.y(void 0,${point})`);
    }
    // With the parenthesis, the next line could be taken to go on from a lone `yield`.
    const endsLine = !argument && /^[([`+\-/]/.test(this.source[this.nextToken(node.end)]);
    if (tellsOfResuming) this.insert(node.end, `,${point})`);
    if (endsLine) this.insert(node.end, ';');
  }

  /**
   * Makes a block of statements into a frame.
   * @param {Routine} routine
   * @param {Node} block
   * @param {number} start where its first statement could begin
   * @returns {(opening: string, guarded?: boolean) => string} takes the code that begins the frame,
   *   and gives the code that must follow the last statement
   */
  visitBody(routine, block, start) {
    const directives = block.body.filter((/** @type {Node} */ each) => each.directive);
    const statements = block.body.slice(directives.length);
    const last = directives.at(-1);
    const lead = last && this.source[last.end - 1] !== ';' ? ';' : '';
    const head = this.insert(last?.end ?? start);
    this.visitList(statements, block, last?.end ?? start);
    const reader = this.scopes?.readerOf(routine.node, FRAME) ?? '';

    // In a block, a function may not share its name as it may in a function's body.
    const names = statements
      .filter((/** @type {Node} */ each) => each.type === 'FunctionDeclaration')
      .map((/** @type {Node} */ each) => each.id.name);
    const fitsInBlock =
      new Set(names).size === names.length &&
      !names.some(
        (/** @type {string} */ name) => routine.hoisted.has(name) || routine.hoisted.has(ANY_NAME),
      );
    const bare = block.type === 'Program' || !fitsInBlock;
    if (bare) this.points[routine.point].bare = true;
    return (opening) => {
      head.text = `${lead}{${opening}}${bare ? '' : 'try{{'}${reader}`;
      return bare ? `;${FRAME}.r()` : `}${FRAME}.r()}finally{${FRAME}.x()}`;
    };
  }

  /** @type {(node: Node, point: number, visit: (routine: Routine) => void) => void} */
  inRoutine(node, point, visit) {
    const outer = this.routine;
    this.routine = { node, point, hoisted: new Set(), usesArguments: false };
    visit(this.routine);
    if (outer && node.type === 'ArrowFunctionExpression') {
      outer.usesArguments ||= this.routine.usesArguments;
    }
    this.routine = outer;
  }

  /** @type {(method: string, point: number, parameters?: Node[]) => string} */
  begin(method, point, parameters = []) {
    const { name, top } = this.points[point];
    const goesByCall = !top && (name !== '' || this.routine?.node.async);
    const args = (goesByCall ? parameters.slice(0, MAX_ARGUMENTS + 1) : []).map(valueOf);
    return `${RUNTIME}.${method}(${[this.options.file, point, ...args]})`;
  }

  /** @type {(node: Node, parent: Node, name: string | null) => number} */
  addFunction(node, parent, name) {
    const end = node.async ? this.endOf(node) : undefined;
    if (node === this.top) {
      return this.addPoint(0, 0, { name: node.async ? '(module)' : '(script)', top: true, end });
    }
    const start = parent.method || parent.kind ? parent.start : node.start;
    const iterates = node.generator || name === 'next' || undefined;
    const [keywords] = /^(async\b\s*)?(function\b\s*\*?)?/.exec(
      this.source.slice(node.start, node.params[0]?.start ?? node.body.start),
    ) ?? [''];
    const at = this.nextToken(node.id?.end ?? node.start + keywords.length);
    return this.addPoint(at, start, {
      name,
      iterates,
      generator: node.generator || undefined,
      end,
    });
  }

  /**
   * A generator's body waits for next(), so its call is told of by one more parameter, which leaves
   * `length` as it is. Returns whether the function can take one.
   * @param {Routine} routine
   */
  addParameter({ node, point, usesArguments }) {
    const { params, body } = node;
    const last = params.at(-1);
    const isStrict = body.body.some((/** @type {Node} */ each) => each.directive === 'use strict');
    const names = params.flatMap(namesIn);
    if (last?.type === 'RestElement' || isStrict || usesArguments) return false;
    if (new Set(names).size < names.length) return false;
    const { line, column } = this.points[point];
    let at = this.nextToken(last?.end ?? this.starts[line] + column + 1);
    const comma = last && this.source[at] !== ',' ? ',' : '';
    if (this.source[at] === ',') at = this.nextToken(at + 1);
    if (this.source[at] !== ')') return false;
    this.insert(at, `${comma}...{${PREFIX}:${FRAME}=${this.begin('g', point, params)}}`);
    return true;
  }

  /** @type {(node: Node, point: number) => void} */
  visitFunction(node, point) {
    const { body } = node;
    this.inRoutine(node, point, (routine) => {
      for (const parameter of node.params) this.visit(parameter, node);
      const enter = `var ${FRAME}=${this.begin(node.async || node.generator ? 'a' : 'e', point, node.params)}`;
      if (node.expression) {
        const head = this.insert(body.start);
        const step = this.step(body);
        this.visit(body, node);
        const reader = this.scopes?.readerOf(node, FRAME) ?? '';
        head.text = `{{${enter}}try{${reader}{${step}}return ${FRAME}.r(`;
        this.insert(body.end, `)}finally{${FRAME}.x()}}`);
        return;
      }
      const finish = this.visitBody(routine, body, body.start + 1);
      const isMade = node.generator && this.addParameter(routine);
      this.insert(body.end - 1, finish(isMade ? `${FRAME}.b(0,${point})` : enter));
    });
  }

  /** @type {(node: Node, parent: Node) => void} a parameter's default may call before the body begins */
  visitDefault(node, parent) {
    const { routine } = this;
    const isParameter = routine?.node.params && node.start < routine.node.body.start;
    if (!isParameter || !/^(Call|New)Expression$/.test(node.type)) return this.visit(node, parent);
    this.wrap(node, parent, `(${this.begin('p', routine.point)},`, ')');
  }

  /**
   * The built-in loop's engine runs each field as a function, within a base class's constructor.
   * @type {(node: Node, constructor?: number) => void}
   */
  visitField(node, constructor) {
    const { key, value, computed } = node;
    const name =
      computed || typeof key.value === 'string' ? '' : `initializer of ${nameOfKey(key)}`;
    const point = this.addPoint(key.start, node.start, { name, bare: true });
    const step = this.addPoint(key.start, node.start, { within: point });
    const early = constructor === undefined ? '' : `${this.begin('p', constructor)},`;
    const frame = `(${early}${this.begin('e', point)}).i(${step})`;
    if (!value) {
      if (!computed)
        this.insert(key.end, `=${frame}.r()${this.source[node.end - 1] === ';' ? '' : ';'}`);
    } else if (!takesItsName(value)) {
      this.wrap(value, node, `${frame}.r(`, ')');
    } else if (computed) {
      this.visit(value, node);
    } else {
      const literal = JSON.stringify(nameOfKey(key));
      const end = this.source[node.end - 1] === ';' ? '' : ';';
      this.wrap(value, node, `${frame}.r({[${literal}]:`, `}[${literal}])${end}`);
    }
  }

  /** @type {(node: Node, parent: Node) => void} */
  visitClass(node, parent) {
    if (node.superClass) this.visit(node.superClass, node);
    /** @type {Node[]} */
    const members = node.body.body;
    const maker = members.find(({ kind }) => kind === 'constructor');
    const point = maker && this.addFunction(maker.value, maker, nameOf(node, parent));
    for (const member of members) {
      if (member.computed) this.visit(member.key, member);
      if (member.type === 'PropertyDefinition') {
        const isWithin = !member.static && !node.superClass;
        this.inScope(member, () => this.visitField(member, isWithin ? point : undefined));
      } else if (member === maker) {
        this.inScope(maker.value, () => this.visitFunction(maker.value, point));
      } else {
        this.visit(member.value ?? member, member);
      }
    }
  }

  /** @param {Node} node */
  visitStaticBlock(node) {
    const point = this.addPoint(node.start, node.start, { name: 'static block' });
    this.inRoutine(node, point, (routine) => {
      const finish = this.visitBody(
        routine,
        node,
        this.nextToken(node.start + 'static'.length) + 1,
      );
      this.insert(node.end - 1, finish(`var ${FRAME}=${this.begin('e', point)}`));
    });
  }

  /** @type {(node: Node, visit: () => void) => void} */
  inScope(node, visit) {
    const { scope } = this;
    this.scope = this.scopes?.inside.get(node) ?? scope;
    visit();
    this.scope = scope;
  }

  /** @type {(node: Node, parent: Node) => void} */
  visit = (node, parent) => {
    if (node.type === 'Identifier') {
      if (this.routine && node.name === 'arguments') this.routine.usesArguments = true;
    } else if (this.scopes?.inside.has(node)) {
      this.inScope(node, () => this.visitInside(node, parent));
    } else if (node.type !== 'Literal') {
      this.visitInside(node, parent);
    }
  };

  /** @type {(node: Node, parent: Node) => void} */
  visitInside(node, parent) {
    switch (node.type) {
      case 'FunctionDeclaration':
        if (node.id && parent !== this.routine?.node.body) this.routine?.hoisted.add(node.id.name);
      // Falls through.
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.visitFunction(node, this.addFunction(node, parent, nameOf(node, parent)));
      case 'ClassDeclaration':
      case 'ClassExpression':
        return this.visitClass(node, parent);
      case 'StaticBlock':
        return this.visitStaticBlock(node);
      case 'ParenthesizedExpression':
        return this.visit(node.expression, takesItsName(node) ? parent : node);
      case 'AssignmentPattern':
        this.visit(node.left, node);
        return this.visitDefault(node.right, node);
      case 'BlockStatement':
        return this.visitList(node.body, node, node.start + 1);
      case 'SwitchCase':
        if (node.test) this.visit(node.test, node);
        return this.visitList(node.consequent, node, node.consequent[0]?.start);
      case 'VariableDeclaration':
        return this.visitDeclaration(node);
      case 'IfStatement':
        this.visit(node.test, node);
        this.visitBranch(node.consequent, node);
        return node.alternate ? this.visitBranch(node.alternate, node) : undefined;
      case 'WhileStatement':
      case 'DoWhileStatement':
        this.visitClause(node.test, node);
        return this.visitBranch(node.body, node);
      case 'ForStatement':
        return this.visitFor(node);
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.visitForEach(node);
      case 'ReturnStatement':
        return node.argument && this.routine
          ? this.passThrough(node.argument, node, 'r')
          : undefined;
      case 'AwaitExpression':
      case 'YieldExpression':
        return this.visitPause(node, parent);
      case 'WithStatement':
        throw new Error('it has a `with` statement');
      case 'CallExpression': {
        // Which names its text declares is not known.
        if (withoutParentheses(node.callee).name === 'eval') this.routine?.hoisted.add(ANY_NAME);
        const point = this.points.length;
        forEachChild(node, this.visit);
        const isAtTop = this.routine?.node.type === 'Program';
        if (isAtTop && isFunction(withoutParentheses(node.callee))) this.points[point].wraps = true;
        return;
      }
      default:
        return forEachChild(node, this.visit);
    }
  }

  /**
   * @param {Node} program
   * @returns {string} the code to put after its last line
   */
  visitProgram(program) {
    if (program !== this.top) {
      forEachChild(program, this.visit);
      return '';
    }
    const name = this.options.goal === 'module' ? '(module)' : '(script)';
    const end = this.options.goal === 'module' ? this.endOf(program) : undefined;
    let ending = '';
    this.inRoutine(program, this.addPoint(0, 0, { name, top: true, end }), (routine) => {
      const [hashbang] = HASHBANG.exec(this.source) ?? [''];
      const finish = this.visitBody(routine, program, hashbang.length);
      ending = finish(`var ${FRAME}=${this.begin('a', routine.point)}`);
    });
    return ending;
  }
}

/**
 * Throws if the source cannot be parsed, or cannot be given inserts.
 * @type {(source: string, options: Options) => string}
 */
function rewrite(source, options) {
  if (source.includes('\v')) throw new Error('it has a vertical tab');
  if (source.includes(PREFIX)) throw new Error(`it has a name with ${PREFIX} in it`);
  const program = acorn.parse(source, {
    ecmaVersion: 'latest',
    sourceType: options.goal === 'module' ? 'module' : 'script',
    allowReturnOutsideFunction: options.goal === 'commonjs',
    preserveParens: true,
  });
  const rewriter = new Rewriter(source, options, program);
  const ending = rewriter.visitProgram(program);
  const { lineOffset = 0, columnOffset = 0 } = options;
  const lists = [...rewriter.lists.keys()].map((json) => JSON.parse(json));
  const table = { points: rewriter.points, lists, lineOffset, columnOffset };
  return withInserts(source, rewriter.inserts, ending, table);
}

module.exports = { rewrite };
