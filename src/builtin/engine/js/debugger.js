// Follows the user's code with SpiderMonkey's Debugger: a hook on entering each frame, one on
// leaving it, and a breakpoint at the start of each statement.
'use strict';

/** @import { Completion, Frame, Host, Mirror, Point, Script, ScriptFacts } from './types' */

/** Calls in code that is not the user's are reported this many at a time. */
const UNSEEN_BATCH = 32;
/**
 * The engine walks a script from its start to set one breakpoint, or to place one offset. A script
 * with more statements than this is stepped through instead, which is slower for each but linear.
 */
const MAX_BREAKPOINTS = 500;
/** What a label has room for. */
const MAX_ARGUMENTS = 3;
const MAX_ARGUMENT_LENGTH = 24;

/**
 * Where each statement starts. The update clause of a `for` is left out when the test that follows
 * it is on the same line, so that a turn of the loop visits that line once.
 * @param {Script} script
 */
function stepsOf(script) {
  const lines = new Set();
  let previous = { lineNumber: 0, columnNumber: 0 };
  return script.getPossibleBreakpoints().filter((point) => {
    if (!point.isStepStart) return false;
    const { lineNumber, columnNumber } = point;
    const goesBack = (lineNumber - previous.lineNumber || columnNumber - previous.columnNumber) < 0;
    const isUpdate = goesBack && lines.has(lineNumber);
    lines.add(lineNumber);
    previous = point;
    return !isUpdate;
  });
}

/**
 * The last of `points`, which are in order, at or before `offset`.
 * @param {Point[]} points
 * @param {number} offset
 */
function pointAt(points, offset) {
  let low = 0;
  for (let high = points.length; high - low > 1;) {
    const middle = (low + high) >>> 1;
    if (points[middle].offset <= offset) low = middle;
    else high = middle;
  }
  return points[low];
}

/**
 * A script that stands in a page has empty lines in place of the markup above it.
 * @param {Script} script
 */
function firstLineOf(script) {
  return Math.max(script.source.text.search(/[^\n]/), 0) + 1;
}

/** @param {Mirror} callee */
function sourceOf(callee) {
  return Function.prototype.toString.call(callee.unsafeDereference());
}

/**
 * The engine runs each field of a class, and each static block, as a function with no name.
 * @param {Mirror} callee
 */
function nameOfClassPart(callee) {
  const [part, field] = /^static\s*\{|^([#\w$]+)\s*(?:=(?!>)|$)/.exec(sourceOf(callee)) ?? [];
  if (!part) return '';
  return field ? `initializer of ${field}` : 'static block';
}

/**
 * Whether the script has no lines of its own in the file: it is a class's default constructor, or
 * was compiled from a string.
 * @param {Mirror | null} callee
 * @param {Script} script
 */
function isUnwritten(callee, { source, sourceLength }) {
  if (source.introductionType === 'eval' || source.introductionType === 'Function') return true;
  return callee?.isClassConstructor === true && sourceOf(callee).length === sourceLength;
}

/**
 * A function that never mentions `this` has no use for it.
 * @param {Mirror | null} callee
 */
function mentionsThis(callee) {
  return callee !== null && /\bthis\b/.test(sourceOf(callee));
}

/**
 * Only a primitive says much in a few characters.
 * @param {import('./types').Value} value
 */
function showArgument(value) {
  if (typeof value === 'object' && value !== null) return '…';
  const text = String(value);
  const short = text.length > MAX_ARGUMENT_LENGTH ? `${text.slice(0, MAX_ARGUMENT_LENGTH)}…` : text;
  return typeof value === 'string' ? `'${short.replaceAll('\n', '\\n')}'` : short;
}

/**
 * Those that the function has parameters for, unless none of them is a primitive.
 * @param {Frame} frame
 * @param {ScriptFacts} facts
 */
function argumentsOf(frame, { parameterCount }) {
  if (!parameterCount) return undefined;
  const passed = frame.arguments;
  const count = Math.min(passed.length, parameterCount);
  const shown = [];
  for (let i = 0; i < count && i < MAX_ARGUMENTS; i++) shown.push(showArgument(passed[i]));
  if (shown.every((text) => text === '…')) return undefined;
  return shown.join(', ') + (count > MAX_ARGUMENTS ? ', …' : '');
}

/**
 * SpiderMonkey 102 lets an error in destructuring an async function's parameters escape to the
 * caller. The standard has it reject the function's promise, and so does this hook.
 * @param {Host} host
 * @param {Frame} frame
 * @param {import('./types').Value} error
 */
function rejectInsteadOfThrowing(host, frame, error) {
  const { script } = frame;
  if (!script?.isAsyncFunction || script.isGeneratorFunction || script.isModule) return undefined;
  const promise = frame.asyncPromise;
  if (!promise || script.isInCatchScope(frame.offset)) return undefined;
  const isMirror = typeof error === 'object' && error !== null;
  host.reject(
    promise.unsafeDereference(),
    isMirror ? /** @type {Mirror} */ (error).unsafeDereference() : error,
  );
  return { return: promise };
}

/** @param {Host} host */
exports.start = function (host) {
  const engine = new host.Debugger();
  // One of its own, which is not let go with the frames, and leaves the script at full speed.
  const promises = new host.Debugger();
  promises.allowUnobservedAsmJS = promises.allowUnobservedWasm = true;
  const errors = new host.Debugger();
  /** By message, the first error for each variable that was not defined. @type {Map<unknown, object>} */
  const unbound = new Map();
  /** @type {ReturnType<typeof import('./variables').newReader> | undefined} */
  let reader;
  let attachment = 0;
  let lastFrameId = 0;
  let unseenCalls = 0;

  /**
   * For whatever can take long enough to pass for a computation of the script's.
   * @template T
   * @param {() => T} work
   */
  function offClock(work) {
    host.busy(true);
    try {
      return work();
    } finally {
      host.busy(false);
    }
  }

  /** Clearing the hooks would leave the script as slow as it is; only this frees it. */
  function letGo() {
    offClock(() => {
      // The script stays slow while any debugger is left.
      promises.removeAllDebuggees();
      errors.removeAllDebuggees();
      engine.removeAllDebuggees();
      engine.onEnterFrame = undefined;
      if (engine.onExceptionUnwind) engine.addDebuggee(host.debuggee);
      if (promises.onNewPromise) promises.addDebuggee(host.debuggee);
    });
  }

  /** @param {Frame} frame @param {Script} script @returns {ScriptFacts | null} */
  function study(frame, script) {
    const file = host.fileId(script.url);
    if (!file || isUnwritten(frame.callee, script)) return null;
    const own = frame.callee?.getOwnPropertyDescriptor('name')?.value;
    const isTopLevel = !frame.callee || own === host.commonJsName;
    const topName = script.isModule ? '(module)' : '(script)';
    const name = own === '' && frame.callee ? nameOfClassPart(frame.callee) : own;
    return {
      script,
      file,
      name: host.intern(isTopLevel ? topName : typeof name === 'string' ? name : ''),
      start: isTopLevel
        ? { lineNumber: firstLineOf(script), columnNumber: host.firstColumn }
        : { lineNumber: script.startLine, columnNumber: script.startColumn },
      parameterCount:
        isTopLevel || !(name || script.isAsyncFunction)
          ? 0
          : (frame.callee?.parameterNames?.length ?? 0),
      usesThis: reader !== undefined && !isTopLevel && mentionsThis(frame.callee),
      isAsync: script.isAsyncFunction,
      isGenerator: script.isGeneratorFunction,
      iterates: script.isGeneratorFunction || own === 'next',
      pauses: new Map(),
      attachment: 0,
    };
  }

  /** @param {Frame | null} frame */
  function showVariables(frame) {
    const facts = frame?.script.facts;
    if (facts && !offClock(() => reader?.read(frame, facts.usesThis))) reader = undefined;
  }

  /** @param {Frame} frame @param {number} file @param {Point} point */
  function step(frame, file, { lineNumber, columnNumber }) {
    frame.line = lineNumber;
    if (!host.step(file, lineNumber, columnNumber)) letGo();
    else if (reader) showVariables(frame);
  }

  /** @param {number} file @param {Point[]} points */
  function newStepper(file, points) {
    const byOffset = new Map(points.map((point) => [point.offset, point]));
    /** @this {Frame} */
    return function () {
      offClock(() => {
        const point = byOffset.get(this.offset);
        if (point) step(this, file, point);
      });
    };
  }

  /** @param {ScriptFacts} facts */
  function followStatements(facts) {
    const { script, file } = facts;
    facts.attachment = attachment;
    if (facts.onStep) return;
    const points = stepsOf(script);
    if (points.length > MAX_BREAKPOINTS) {
      facts.onStep = newStepper(file, points);
      return;
    }
    for (const point of points)
      script.setBreakpoint(point.offset, { hit: (frame) => step(frame, file, point) });
  }

  /** @param {ScriptFacts} facts @param {number} offset */
  function locate(facts, offset) {
    if (!facts.onStep) return facts.script.getOffsetMetadata(offset);
    return pointAt((facts.places ??= facts.script.getAllColumnOffsets()), offset);
  }

  /** @param {Frame} frame @param {ScriptFacts} facts */
  function pauseOf(frame, facts) {
    const { offset } = frame;
    let position = facts.pauses.get(offset);
    if (!position) facts.pauses.set(offset, (position = offClock(() => locate(facts, offset))));
    return position;
  }

  /** @this {Frame} @param {Completion} completion */
  function onPop(completion) {
    host.pop(completion !== null && 'throw' in completion);
    if (reader) showVariables(this.older);
  }

  /** @this {Frame} @param {Completion} completion */
  function onSuspendablePop(completion) {
    const call = /** @type {import('./types').SuspendableCall} */ (this.call);
    const { facts } = call;
    if (completion?.await || completion?.yield) {
      const awaits = completion.await === true;
      // Each request to an async generator has a promise of its own.
      if (awaits && (facts.isGenerator || !call.promise)) {
        if (call.promise) host.forget(call.promise);
        call.promise = this.asyncPromise?.promiseID;
      }
      const { lineNumber, columnNumber } = (call.at = pauseOf(this, facts));
      const promise = awaits ? call.promise : undefined;
      host.suspend(facts.file, lineNumber, columnNumber, call.id, awaits, promise);
    } else {
      if (call.promise) host.forget(call.promise);
      // An async function that throws returns its promise, rejected.
      const result = /** @type {Mirror | undefined} */ (completion?.return);
      const rejects = !facts.isGenerator && result?.isPromise && result.promiseState === 'rejected';
      host.pop(rejects || (completion !== null && 'throw' in completion));
    }
    if (reader) showVariables(this.older);
  }

  /** @param {Frame} frame @param {ScriptFacts} facts */
  function enterSuspendable(frame, facts) {
    let { call } = frame;
    let resumed = true;
    frame.picture = undefined;
    if (!call) {
      // Letting go forgets every frame, so this may yet be one that was suspended before.
      resumed = frame.offset > facts.script.mainOffset;
      const promise = resumed ? frame.asyncPromise?.promiseID : undefined;
      const id = (promise && host.awaitingFrame(promise)) || ++lastFrameId;
      call = { id, facts, at: resumed ? pauseOf(frame, facts) : facts.start, promise };
      if (!resumed) call.arguments = argumentsOf(frame, facts);
      frame.call = call;
      frame.onPop = onSuspendablePop;
    }
    const { lineNumber, columnNumber } = call.at;
    return host.push(
      facts.file,
      lineNumber,
      columnNumber,
      call.id,
      facts.name,
      resumed,
      call.arguments,
    );
  }

  /**
   * The head of a `for…of` has no breakpoint, so going back to it shows only as it asks for a value.
   * @param {Frame | null} caller
   * @returns {boolean} whether to go on watching
   */
  function showLoopHead(caller) {
    const facts = caller?.script.facts;
    if (!facts || !caller.line) return true;
    const { lineNumber, columnNumber } = pauseOf(caller, facts);
    if (lineNumber >= caller.line) return true;
    caller.line = lineNumber;
    return host.step(facts.file, lineNumber, columnNumber);
  }

  /** @param {Frame} frame */
  function factsOf(frame) {
    const { script } = frame;
    if (script.facts === undefined) script.facts = offClock(() => study(frame, script));
    return script.facts;
  }

  /** @param {Frame} frame @returns {boolean} whether to go on watching */
  function enter(frame) {
    const facts = frame.call?.facts ?? factsOf(frame);
    if (facts?.iterates && !showLoopHead(frame.older)) return false;
    if (frame.call) return enterSuspendable(frame, frame.call.facts);
    if (!facts) return ++unseenCalls % UNSEEN_BATCH !== 0 || host.unseen(UNSEEN_BATCH);
    if (facts.attachment !== attachment) offClock(() => followStatements(facts));
    if (facts.onStep) offClock(() => (frame.onStep = facts.onStep));
    if (facts.isAsync || facts.isGenerator) return enterSuspendable(frame, facts);
    frame.onPop = onPop;
    return host.push(
      facts.file,
      facts.start.lineNumber,
      facts.start.columnNumber,
      0,
      facts.name,
      false,
      argumentsOf(frame, facts),
    );
  }

  /** @param {Frame} frame */
  function onEnterFrame(frame) {
    if (!enter(frame)) letGo();
    else if (reader && frame.call && frame.call.at !== frame.call.facts.start) showVariables(frame);
  }

  errors.onExceptionUnwind = (frame, error) => {
    const mirror = /** @type {Mirror | undefined} */ (error);
    if (mirror?.errorMessageName !== 'JSMSG_NOT_DEFINED') return undefined;
    if (!frame.script || !host.fileId(frame.script.url)) return undefined;
    const message = mirror.getOwnPropertyDescriptor('message')?.value;
    if (!unbound.has(message)) unbound.set(message, mirror.unsafeDereference());
    return undefined;
  };

  engine.uncaughtExceptionHook = errors.uncaughtExceptionHook = () => {
    host.giveUp();
    letGo();
  };

  return {
    /**
     * @param {typeof import('./variables')} [variables] given the first time, if they are wanted
     */
    attach(variables) {
      reader ??= variables?.newReader(host);
      engine.removeAllDebuggees();
      attachment++;
      engine.onEnterFrame = onEnterFrame;
      engine.addDebuggee(host.debuggee);
      errors.addDebuggee(host.debuggee);
    },
    unboundErrors: () => [...unbound.values()],
    /** @param {import('./types').PromiseHooks} [hooks] none to stop */
    followPromises(hooks) {
      promises.onNewPromise = hooks?.onNewPromise;
      promises.onPromiseSettled = hooks?.onPromiseSettled;
      // Even with no hook, the engine notes the times of each promise of a debuggee.
      if (hooks) promises.addDebuggee(host.debuggee);
      else promises.removeAllDebuggees();
    },
    /** @param {object} promise */
    locateAwaits(promise) {
      const mirror = promises.addDebuggee(host.debuggee).makeDebuggeeValue(promise);
      for (const reaction of /** @type {Mirror} */ (mirror).getPromiseReactions()) {
        if (!('asyncPromise' in reaction) || !reaction.asyncPromise) continue;
        const { script, offset, asyncPromise } = reaction;
        const { lineNumber, columnNumber } = script.getOffsetMetadata(offset);
        host.locateAwait(host.fileId(script.url), lineNumber, columnNumber, asyncPromise.promiseID);
      }
    },
    mendAsyncParameters() {
      engine.onExceptionUnwind ??= (frame, error) => rejectInsteadOfThrowing(host, frame, error);
      engine.addDebuggee(host.debuggee);
    },
  };
};
