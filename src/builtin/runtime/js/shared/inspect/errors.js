// How an error is printed: its stack, headed by the name of its class.
'use strict';

const FRAME_START = '\n    at ';
const FRAME = /\n {4}at .*/g;
const RUNTIME_FRAME = /at (?:.* \()?loopscope:/;

/**
 * The stack without the runtime's own frames, and no longer than Error.stackTraceLimit.
 * @param {Error} error
 */
function usersStack(error) {
  const { stack } = error;
  if (typeof stack !== 'string' || !stack) return Error.prototype.toString.call(error);
  let room = Number(Reflect.get(Error, 'stackTraceLimit'));
  return stack.replace(FRAME, (frame) => (!RUNTIME_FRAME.test(frame) && room-- > 0 ? frame : ''));
}

/**
 * A subclass that sets no name of its own has a stack that begins with its parent's.
 * @param {string} stack
 * @param {string} name
 * @param {string} className
 */
function headWithClass(stack, name, className) {
  const isHeadedByName = stack.startsWith(name) && /^(:|\n|$)/.test(stack.slice(name.length));
  if (!name.endsWith('Error') || !isHeadedByName) return stack;
  const head = className.includes(name) ? className : `${className} [${name}]`;
  return head + stack.slice(name.length);
}

/**
 * @param {any} error
 * @param {string} className
 * @param {(string | symbol)[]} ownKeys
 * @param {number} indent
 * @returns {{ label: string, keys: (string | symbol)[] }} the stack, and the keys to show after it
 */
function describeError(error, className, ownKeys, indent) {
  const stack = usersStack(error);
  const keys = ownKeys.filter((key) => {
    if (key === 'stack') return false;
    return (key !== 'name' && key !== 'message') || !stack.includes(error[key]);
  });
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(error.errors) && !keys.includes('errors')) keys.push('errors');

  const headed = headWithClass(stack, String(error.name ?? 'Error'), className);
  const label = headed.includes(FRAME_START) ? headed : `[${headed}]`;
  return { label: label.replaceAll('\n', `\n${' '.repeat(indent)}`), keys };
}

module.exports = { describeError, usersStack };
