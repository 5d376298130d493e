// What must hold of every trace, whatever the program and whoever produced it.
'use strict';

/** The phases that may follow each one. A pass over the timers both opens and closes a run. */
const NEXT_PHASES = {
  main: ['timers', 'task', 'render'],
  timers: ['pending', 'timers'],
  pending: ['idle'],
  idle: ['poll'],
  poll: ['check'],
  check: ['close'],
  close: ['timers'],
  exit: ['timers'], // a 'beforeExit' listener revived the loop
  task: ['task', 'render'],
  render: ['task', 'render'],
};
/** These queues drain after any callback; every other runs in the phase of this name. */
const DRAINED_QUEUES = ['tick', 'microtask'];
const PHASE_OF_QUEUE = { frame: 'render' };
const TASK_EVENTS = ['wait', 'enqueue', 'start', 'end', 'cancel', 'name'];

function law(holds, message) {
  if (!holds) throw new Error(message);
}

/** A model of the panels, with one method for each event that moves something. */
class Model {
  constructor(waived, lacksPast) {
    this.waived = waived;
    this.lacksPast = lacksPast;
    this.inPrologue = lacksPast;
    this.time = 0;
    this.current = undefined; // the phase
    this.turn = 0;
    this.tasks = [];
    this.queues = new Map();
    this.closing = []; // the close queue, in the order that it is to run
    this.nextClosing = []; // what the close phase under way has left to the next
    this.running = []; // {id, frames}, innermost last
  }

  apply(event) {
    law(event.time >= this.time, 'time went back');
    this.time = event.time;
    if (TASK_EVENTS.includes(event.event)) this.introduce(event);
    this[event.event]?.(event, this.tasks[event.task]);
  }

  introduce({ task: id, kind, parent }) {
    if (kind === undefined) return law(id < this.tasks.length, 'a new task has no kind');
    law(id === this.tasks.length, 'a new task does not have the next id');
    law(id === 0 || (parent ?? 0) < id, 'a task is older than its parent');
    this.tasks.push({ kind, queue: undefined, runs: 0 });
  }

  leaveQueue(id, task) {
    const queue = this.queues.get(task.queue);
    queue?.delete(id);
    if (task.queue === 'close') {
      this.closing = this.closing.filter((other) => other !== id);
      this.nextClosing = this.nextClosing.filter((other) => other !== id);
    }
    task.queue = undefined;
  }

  phase({ phase, turn = 0 }) {
    if (phase !== 'exit') {
      law(this.running.length === 0, 'the phase changed under a running task');
      const allowed = this.current === undefined ? ['main'] : NEXT_PHASES[this.current];
      law(
        this.waived.includes('ring') || this.inPrologue || allowed.includes(phase),
        `${phase} followed ${this.current}`,
      );
    }
    law(turn >= this.turn, 'the turn went back');
    this.closing.push(...this.nextClosing.splice(0));
    this.current = phase;
    this.turn = turn;
  }

  dropped() {
    law(this.inPrologue, 'the past was dropped twice');
    this.inPrologue = false;
  }

  wait({ task: id }, task) {
    this.leaveQueue(id, task);
  }

  cancel({ task: id }, task) {
    this.leaveQueue(id, task);
  }

  enqueue({ task: id, queue }, task) {
    this.leaveQueue(id, task);
    if (!this.queues.has(queue)) this.queues.set(queue, new Set());
    this.queues.get(queue).add(id);
    task.queue = queue;
    if (queue === 'close') {
      const deferred = this.current === 'close' && this.running.length > 0;
      (deferred ? this.nextClosing : this.closing).unshift(id);
    }
  }

  start({ task: id, run }, task) {
    const { queue } = task;
    law(queue !== undefined || id === 0 || task.kind === 'hook', 'it started without being queued');
    if (DRAINED_QUEUES.includes(queue)) {
      const [head] = this.queues.get(queue);
      law(
        this.waived.includes('head') || head === id,
        `task ${head} was ahead in the ${queue} queue`,
      );
    } else if (queue !== undefined) {
      const phase = PHASE_OF_QUEUE[queue] ?? queue;
      law(phase === this.current, `it left the ${queue} queue in the ${this.current} phase`);
    }
    if (queue === 'close') {
      law(!this.nextClosing.includes(id), 'it was closed in this very close phase');
      law(this.closing[0] === id, `task ${this.closing[0]} was ahead in the close queue`);
    }
    if (this.lacksPast && task.runs === 0) task.runs = run - 1;
    law(run === ++task.runs, `this is run ${task.runs}`);
    this.leaveQueue(id, task);
    this.running.push({ id, frames: 0 });
  }

  end({ task: id }) {
    const top = this.running.pop();
    law(top?.id === id, `the running task is ${top?.id}`);
    law(top.frames === 0, `${top.frames} calls did not return`);
  }

  call() {
    law(this.running.length > 0, 'a call outside any task');
    this.running.at(-1).frames++;
  }

  return() {
    law(this.running.at(-1)?.frames > 0, 'a return with no call');
    this.running.at(-1).frames--;
  }
}

/**
 * Throws at the first event that breaks a law. `waive` may hold 'head' (ticks and microtasks leave
 * from the head) and 'ring' (no phase is left out).
 */
function assertLaws(events, { waive = [] } = {}) {
  law(events[0]?.event === 'begin', 'the trace does not open with begin');
  law(events.at(-1).event === 'finish', 'the trace does not close with finish');
  const model = new Model(
    waive,
    events.some(({ event }) => event === 'dropped'),
  );
  events.forEach((event, index) => {
    try {
      model.apply(event);
    } catch (error) {
      error.message = `event ${index + 1}, ${JSON.stringify(event)}: ${error.message}`;
      throw error;
    }
  });
}

/** The events in what `trace --json` printed. */
function parseTrace(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** What the program wrote to a stream. */
function outputOf(events, stream = 'stdout') {
  return events
    .filter((event) => event.event === 'output' && event.stream === stream)
    .map((event) => event.text)
    .join('');
}

module.exports = { assertLaws, outputOf, parseTrace };
