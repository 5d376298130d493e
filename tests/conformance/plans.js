// Disciplines for macrotasks under which their order cannot depend on timing.
//
// Wide gaps between delays would not do: a loaded machine can stall for any length of time between
// two statements. Each plan instead rests on a rule that holds whatever the clock says. A plan has:
//   macrotask(program, place)  a statement that schedules one
//   pause(program)             if allowed, an expression for a promise that a macrotask fulfils
//   throwers                   the callbacks that may throw to an 'uncaughtException' listener. The
//                              next macrotask of the batch then overtakes the thrower's ticks, so
//                              the batch has to be certain.
//   ending()                   lines that close the act
'use strict';

/** Spellings of a delay that Node counts as 1 ms. */
const ONE_MS = ['0', '1', '1.9', "'1'", 'undefined', 'null'];
/** One millisecond for the loop's rounding of the time, and one for its coarse clock. */
const MARGIN_MS = 2;

const inMacrotask = (place) => ({ ...place, direct: true });

function timeout(program, place, delay) {
  const call = `setTimeout(${program.task('timeout', inMacrotask(place))}, ${delay})`;
  return program.clearable(call, 'clearTimeout');
}

function interval(program, place, delay) {
  const beats = program.variable('beats', 0);
  const stop = `if (++${beats} >= ${program.random.between(2, 3)}) clearInterval(this);`;
  const call = `setInterval(${program.task('interval', inMacrotask(place), [stop])}, ${delay})`;
  return program.clearable(call, 'clearInterval');
}

function timer(program, place, delay) {
  return (program.random.chance(0.2) ? interval : timeout)(program, place, delay);
}

function immediate(program, place, before = []) {
  const call = `setImmediate(${program.task('immediate', inMacrotask(place), before)})`;
  return program.clearable(call, 'clearImmediate');
}

const sleep = (delay) => `new Promise((resolve) => setTimeout(resolve, ${delay}))`;
const nextCheck = () => 'new Promise((resolve) => setImmediate(resolve))';

/** With no timer, the clock has no say. */
function immediatesOnly() {
  return {
    macrotask: immediate,
    pause: nextCheck,
    throwers: ['immediate', 'tick', 'micro'],
  };
}

/** Timers of one duration share a list, which is first in, first out. */
function oneList(program) {
  const spellings = program.random.pick([ONE_MS, ONE_MS, ['2', '2.5', "'2'"]]);
  const delay = () => program.random.pick(spellings);
  return {
    macrotask: (_, place) => timer(program, place, delay()),
    pause: () => sleep(delay()),
    throwers: ['micro'],
  };
}

/** A timeout cannot overtake an older one whose delay is no longer. */
function growingDelays(program) {
  const variable = program.variable('delay', 1);
  const delay = () => program.random.pick([variable, variable, `++${variable}`]);
  return {
    macrotask: (_, place) => timeout(program, place, delay()),
    pause: () => sleep(delay()),
    throwers: ['micro'],
  };
}

/**
 * One batch of timeouts, all overdue by the time the loop looks. Their lists are opened shortest
 * first and each runs whole, so the order is neither that of creation nor that of the deadlines.
 */
function overdueLists(program) {
  let longest = 0;
  const delay = () => {
    const chosen = program.random.between(1, Math.min(longest + 1, 3));
    longest = Math.max(longest, chosen);
    return chosen;
  };
  return {
    macrotask: (_, place) =>
      place.depth === 0 && program.random.chance(0.7)
        ? timeout(program, place, delay())
        : immediate(program, place),
    pause: nextCheck,
    throwers: ['timeout', 'immediate', 'tick', 'micro'],
    ending: () => [`${program.use('block')}(${longest + MARGIN_MS});`],
  };
}

/**
 * Timers of 1 ms and immediates take turns: code blocks after setting a timer and in each
 * immediate, so every timer is due at the next timers phase. Ticks and microtasks set no timers,
 * for after a timer that is where versions of libuv differ.
 */
function alternatingPhases(program) {
  const wait = `${program.use('block')}(${1 + MARGIN_MS});`;
  return {
    macrotask: (_, place) =>
      place.direct && program.random.chance(0.6)
        ? `${timer(program, place, program.random.pick(ONE_MS))}\n${wait}`
        : immediate(program, place, [wait]),
    throwers: ['timeout', 'interval', 'immediate', 'micro'],
  };
}

function racing(program) {
  const delay = () => program.random.pick([0, 0, 1, 2, 3, 5, 10, 50]);
  const macrotask = (_, place) => {
    switch (program.random.weighted({ timer: 3, immediate: 2, stat: program.options.io ? 1 : 0 })) {
      case 'timer':
        return timer(program, place, delay());
      case 'immediate':
        return immediate(program, place);
      default:
        return `${program.use('fs')}.stat('.', ${program.task('stat', inMacrotask(place))});`;
    }
  };
  return {
    macrotask,
    pause: () => (program.random.chance(0.5) ? sleep(delay()) : nextCheck()),
    throwers: ['timeout', 'interval', 'immediate', 'stat', 'tick', 'micro'],
  };
}

const PLANS = [
  { make: immediatesOnly },
  { make: oneList },
  { make: growingDelays },
  { make: overdueLists, blocks: true },
  { make: alternatingPhases, blocks: true },
];

module.exports = { PLANS, RACING_PLAN: racing };
