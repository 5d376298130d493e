/* Every sentence that the viewer says about a step. choose.c picks the row.
 *
 * A row is an id, what happened, and the rule behind it. SAME repeats the fact of the row above:
 * such rows differ in their rule, which may depend on the state. USUAL is the rule that the step
 * would have with no news of a promise. Fact and rule together should fit two rows of 78 columns,
 * in every language. A fact with {count} is a plural.
 *
 *   {task}      the callback                {function}  the frame
 *   {api}       what made the callback      {other}     a task left waiting
 *   {delay}     the timer's delay           {due}       when it is due
 *   {late}      by how much it is late      {span}      the time that passed
 *   {queue}     the queue                   {count}     how many are folded
 *   {line}      the line's number           {text}      output, or an error
 *   {ending}    how the run ended           {choice}    how timing was varied
 *   {running}   the callback that runs      {part}      the test or request
 *   {took}      how long it lasted          {busy}      how long it ran
 *   {status}    its HTTP status             {message}   why it failed
 *   {others}    who cut in                  {printed}   what they printed
 *   {promise}   what made the promise       {value}     its value or reason
 *   {waiter}    who waits on it             {method}    then, Promise.all…
 *   {arrived}   how many inputs it has had  {inputs}    how many it has
 *   {chosen}    whose timing was varied
 *   {event}     the type of a DOM event     {target}    the element that it is at */
#pragma once

#include "lang/lang.h"

#define SAME NULL
#define USUAL "{usual}"

// clang-format off
#define NARRATE_PHRASES(X) \
    X(READY, N_("Nothing has run yet."), N_("The script runs first, top to bottom. Only then does the event loop look at its queues.")) \
    X(DROPPED, N_("The earlier past was dropped (--last)."), N_("The panels show what was still waiting or running at this point.")) \
    \
    X(LINE, N_("Line {line} runs."), "") \
    X(LINE_MANY, NP_("{count} more statement runs, folded into this step.", "{count} more statements run, folded into this step."), N_("They print nothing and schedule nothing, and no callback can run meanwhile.")) \
    X(CALL, N_("{function} is called."), N_("It goes on top of the stack, and its caller waits underneath until it returns.")) \
    X(CALL_ITSELF, SAME, N_("It has called itself: each call has its own place on the stack, and its own variables.")) \
    X(CALL_ANONYMOUS, SAME, N_("It runs at once, on top of its caller: no queue is involved.")) \
    X(CALL_NEXT, SAME, N_("No code of yours called it: it runs as part of the same task, on an empty stack.")) \
    X(CALL_API, SAME, N_("It goes on top of the stack, like any other function.")) \
    X(CALL_RESUMED, N_("{function} is back on the stack."), N_("It has kept its place and its variables while it was away.")) \
    X(RETURN, N_("{function} returns."), N_("It comes off the stack, and its caller carries on.")) \
    X(RETURN_LAST, SAME, N_("It comes off the stack.")) \
    X(RETURN_HANDLER, SAME, N_("What it returns goes to the next promise in the chain.")) \
    X(RETURN_FINALLY, SAME, N_("finally() ignores what it returns, and passes the earlier result on.")) \
    X(RETURN_SETTLING, SAME, N_("What it returns goes to its promise.")) \
    X(RETURN_MANY, NP_("{count} more call comes off the stack.", "{count} more calls come off the stack."), "") \
    X(THROW, N_("{function} is thrown off the stack by an exception."), N_("The stack unwinds until that is caught, or becomes a promise's rejection.")) \
    X(THROW_SETTLING, N_("{function} ends with an exception."), N_("That rejects its promise.")) \
    X(AWAIT, N_("{function} pauses at await, and comes off the stack."), N_("Nothing is blocked. It resumes, as a microtask, once its promise settles.")) \
    X(AWAIT_SETTLING, N_("{function} pauses at await."), N_("Nothing is blocked. It resumes, as a microtask, once its promise settles.")) \
    X(AWAIT_READY, N_("{function} pauses at await; the rest of it joins the microtask queue."), N_("await pauses even if its value is ready.")) \
    X(AWAIT_UNWRITTEN, N_("{function} pauses, and comes off the stack."), N_("An async generator awaits each value that it yields or returns.")) \
    X(AWAIT_UNWRITTEN_SETTLING, N_("{function} pauses."), N_("An async generator awaits each value that it yields or returns.")) \
    X(AWAIT_UNWRITTEN_READY, N_("{function} pauses; the rest of it joins the microtask queue."), N_("An async generator awaits each value that it yields or returns.")) \
    X(GENERATOR, N_("{function} returns a generator, and comes off the stack."), N_("None of its body runs until a value is asked for.")) \
    X(YIELD, N_("{function} pauses at yield, and comes off the stack."), N_("It carries on when its next value is asked for.")) \
    X(YIELD_SETTLING, N_("{function} pauses at yield."), N_("The value goes to the promise that next() returned. It carries on when another is asked for.")) \
    X(OUTPUT, N_("The program prints {text}."), "") \
    X(OUTPUT_CALL, N_("{function} prints {text}."), N_("It runs at once, on top of the stack: no queue is involved.")) \
    X(OUTPUT_FIRST, SAME, N_("It runs at once, on top of the stack. The clock moves: a first output is slow in Node.")) \
    X(SKIP, N_("{running} does a lot of work, so the rest of its steps are left out."), N_("Nothing else can run until it ends.")) \
    \
    X(WAIT_TIMER, N_("{task} waits under Web APIs for {delay}."), N_("The script does not wait with it. A delay is only a minimum.")) \
    X(WAIT_ZERO, N_("{task} waits under Web APIs."), N_("In Node a delay of 0 means 1 ms, and a delay is only a minimum.")) \
    X(WAIT_ZERO_BROWSER, N_("{task} waits under Web APIs."), N_("A delay of 0 does not mean now: it must still go through the task queue.")) \
    X(WAIT_COERCED, N_("{task} waits under Web APIs for {delay}."), N_("Node counts whole milliseconds, and makes a delay that is out of range 1 ms.")) \
    X(WAIT_CLAMPED, N_("{task} waits under Web APIs for {delay}."), N_("Once timers nest more than five deep, a browser makes each wait at least 4 ms.")) \
    X(WAIT_INTERVAL, N_("{task} goes back under Web APIs, due at {due}."), N_("An interval starts over after each run; missed beats are not made up.")) \
    X(WAIT_RESTARTED, N_("The timer of {task} is set again, and is due at {due}."), "") \
    X(WAIT_UNREF, N_("{task} waits, but does not keep the loop alive."), N_("It is unref'd: if nothing else is left, the program ends without it.")) \
    X(WAIT_REF, N_("{task} keeps the loop alive again."), "") \
    X(WAIT_POOL, N_("{task} waits under Web APIs."), N_("{api} works on the thread pool, and JavaScript carries on.")) \
    X(WAIT_POOL_FULL, SAME, N_("Every thread of the pool has a job, so {api} must wait its turn.")) \
    X(WAIT_SYSTEM, N_("{task} waits for the operating system."), N_("JavaScript carries on, and the loop queues it when there is news.")) \
    X(WAIT_FRAME, N_("{task} waits for the next frame."), N_("The browser draws about 60 times a second, not after every task.")) \
    X(WAIT_REPLY, N_("{task} waits under Web APIs for {delay}."), N_("The answer is simulated: nothing leaves this machine. It will come as a task.")) \
    X(WAIT_EVENT, N_("{task} waits for its event."), N_("The browser queues a task when that happens; script cannot tell when it will.")) \
    X(WAIT_CLOSE, N_("{task} waits for a socket or other handle to be closed."), "") \
    X(WAIT,  N_("{task} waits under Web APIs."), N_("The host looks after it, and queues it when there is something to do.")) \
    X(WAIT_MANY, NP_("{count} more callback waits under Web APIs.", "{count} more callbacks wait under Web APIs."), "") \
    X(CANCEL, N_("{task} is cancelled, and will not run."), "") \
    X(CANCEL_DONE, N_("{task} is over, and will not run again."), "") \
    X(CANCEL_MANY, NP_("{count} more callback is cancelled.", "{count} more callbacks are cancelled."), "") \
    \
    X(QUEUE_TICK, N_("{task} joins the nextTick queue."), N_("Ticks run as soon as the stack is empty, ahead of promise jobs.")) \
    X(QUEUE_TICK_BEHIND, SAME, N_("Promise jobs are being run now, and all of them finish before any new tick.")) \
    X(QUEUE_TICK_MODULE, SAME, N_("An ES module runs as a microtask, so its promise jobs all come before this tick.")) \
    X(QUEUE_PROMISE, N_("{task} joins the microtask queue."), N_("Its promise has settled, but it must wait for an empty stack.")) \
    X(QUEUE_PROMISE_FULFILLED, SAME, N_("Its promise is fulfilled, but it must wait for an empty stack.")) \
    X(QUEUE_PROMISE_REJECTED, SAME, N_("Its promise is rejected, but it must wait for an empty stack.")) \
    X(QUEUE_AWAIT, N_("The rest of {task} joins the microtask queue."), N_("What it awaits has settled, but it must wait for an empty stack.")) \
    X(QUEUE_AWAIT_UNNAMED, N_("{task} joins the microtask queue."), N_("What it awaits has settled.")) \
    X(QUEUE_THENABLE, N_("A job to adopt a promise joins the microtask queue."), N_("Resolving one promise with another, as by returning it, costs two extra microtasks.")) \
    X(QUEUE_THENABLE_ANY, SAME, N_("A promise that is resolved with a thenable calls its then() in a microtask.")) \
    X(QUEUE_THENABLE_FINALLY, SAME, N_("finally() passes its result on through a promise of its own, which costs two extra microtasks.")) \
    X(QUEUE_MICROTASK, N_("{task} joins the microtask queue."), N_("It runs once the stack is empty, before any macrotask.")) \
    X(QUEUE_TIMER, N_("{task} is due, and moves to the macrotask queue."), N_("It is ready, but it is the loop that decides when it runs.")) \
    X(QUEUE_TIMER_BUSY, SAME, N_("It cannot interrupt running code: it must wait until the stack is empty.")) \
    X(QUEUE_TIMER_BEHIND, SAME, N_("It must wait for {other}: microtasks go first.")) \
    X(QUEUE_TIMER_OVERTAKEN, N_("{task} moves back in the timers queue."), N_("Node keeps a list for each delay, and runs all that is due in one list before the next.")) \
    X(QUEUE_IMMEDIATE, N_("{task} joins the check queue."), N_("Immediates run in the check phase, right after poll.")) \
    X(QUEUE_IMMEDIATE_NEXT, SAME, N_("This check phase runs only what was queued before it began, so it waits a turn.")) \
    X(QUEUE_POLL, N_("The I/O is ready, so {task} moves to the macrotask queue."), N_("I/O callbacks run in the poll phase.")) \
    X(QUEUE_PENDING, N_("{task} joins the pending queue."), N_("Its result was known at once, and libuv puts such callbacks off to the pending phase.")) \
    X(QUEUE_CLOSE, N_("{task} joins the close queue."), N_("A closed handle calls back in the close phase, at the end of the turn.")) \
    X(QUEUE_CLOSE_AHEAD, SAME, N_("It goes ahead of {other}: close callbacks run newest first.")) \
    X(QUEUE_CLOSE_NEXT, SAME, N_("This close phase runs only what was closed before it began, so it waits a turn.")) \
    X(QUEUE_TASK, N_("{task} joins the task queue."), N_("The browser runs one task at a time, each on an empty stack.")) \
    X(QUEUE_FRAME, N_("{task} joins the frame queue."), N_("Animation callbacks run together, just before the browser paints.")) \
    X(QUEUE_MANY, NP_("{count} more callback joins {queue}.", "{count} more callbacks join {queue}."), "") \
    \
    X(START_SCRIPT, N_("The main script goes on the stack."), N_("It runs to its end before any callback can: nothing interrupts running code.")) \
    X(START_HOOK, N_("{task} is called for the '{api}' event."), N_("It goes straight on the stack, through no queue.")) \
    X(START_BEFORE_EXIT, SAME, N_("The loop has run out of work, and carries on only if this adds some.")) \
    X(START_TICK, N_("{task} moves from the nextTick queue to the stack."), N_("Ticks run oldest first, until none is left.")) \
    X(START_TICK_FIRST, SAME, N_("It runs before {other}: that queue is emptied first.")) \
    X(START_TICK_AHEAD, SAME, N_("It runs before {other}: ticks precede macrotasks.")) \
    X(START_MICROTASK, N_("{task} moves from the microtask queue to the stack."), N_("Microtasks run oldest first, until none is left.")) \
    X(START_MICROTASK_FIRST, SAME, N_("It runs before {other}: microtasks precede macrotasks.")) \
    X(START_MICROTASK_NO_TICK, SAME, N_("{other} waits: once begun, promise jobs all go first.")) \
    X(START_MICROTASK_MODULE, SAME, N_("{other} waits: an ES module is itself a microtask.")) \
    X(START_MICROTASK_NESTED, SAME, N_("The stack is empty between two listeners or scripts, so microtasks run there.")) \
    X(START_PASS_VALUE, SAME, N_("None of your code runs in it: it only hands a value on to the next promise.")) \
    X(START_PASS_REJECTION, SAME, N_("None of your code runs in it: the rejection passes on to the next promise.")) \
    X(START_COMBINATOR, SAME, N_("None of your code runs in it: it tells {api} of one result.")) \
    X(START_THENABLE, SAME, N_("It only calls then() on the promise to be adopted.")) \
    X(START_TIMER, N_("{task} moves from the macrotask queue to the stack."), N_("The loop hands over a callback only when the stack is empty.")) \
    X(START_TIMER_LATE, SAME, N_("It was due {late} ago: a delay is only a minimum.")) \
    X(START, N_("{task} moves from {queue} to the stack."), N_("The loop hands over one callback at a time, when the stack is empty.")) \
    X(START_MANY, NP_("The same callbacks run {count} more time, folded into this step.", "The same callbacks run {count} more times, folded into this step."), "") \
    X(START_MANY_STARVING, SAME, N_("{other} still waits: microtasks that queue more of them starve the loop.")) \
    X(END_SCRIPT, N_("The main script ends, and the stack is empty."), N_("From here on, the event loop decides what runs.")) \
    X(END, N_("{task} is done, and the stack is empty again."), "") \
    X(END_STRETCH, N_("{task} comes off the stack, which is empty again."), "") \
    X(END_NESTED, N_("{task} is done."), "") \
    X(END_THROWN, N_("{running} ends with an exception, and the stack is empty."), "") \
    \
    X(CALL_EXECUTOR, N_("new Promise makes a pending promise, and calls its executor."), N_("The executor runs at once. It is given resolve and reject, to settle the promise.")) \
    X(MADE_NEW, N_("new Promise makes a pending promise."), N_("Its executor runs at once. It is given resolve and reject, which settle the promise.")) \
    X(MADE, N_("{method} makes a promise."), "") \
    X(MADE_FULFILLED, N_("{method} makes a promise that is fulfilled already, with {value}."), N_("Nothing is queued, since nothing waits on it yet.")) \
    X(MADE_REJECTED, N_("{method} makes a promise that is rejected already, with {value}."), N_("Something must handle that before the microtasks are done.")) \
    X(CALL_ASYNC, N_("{function} is called, and gets a pending promise."), N_("It runs at once, up to its first await. How it ends will settle that promise.")) \
    X(RETURN_ASYNC, N_("{function} comes off the stack."), N_("Its caller gets its promise, and carries on.")) \
    X(RETURN_EXECUTOR, N_("{function} returns."), N_("What it returns is ignored: only resolve, reject or an exception settles the promise.")) \
    \
    X(THEN_WAITS, N_("{method}() leaves {waiter} waiting on the promise of {promise}."), N_("It returns a new promise: the next link of the chain.")) \
    X(CATCH_WAITS, SAME, N_("It is only for a rejection. A new promise is returned.")) \
    X(AWAIT_PROMISE, N_("{function} pauses at await, to wait on the promise of {promise}."), N_("It comes off the stack, so nothing is blocked meanwhile.")) \
    X(AWAIT_PROMISE_SEEN, N_("{waiter} pauses at await, to wait on the promise of {promise}."), N_("It comes off the stack, so nothing is blocked meanwhile.")) \
    X(AWAIT_SETTLED, N_("{function} pauses at await; the rest of it joins the microtask queue."), N_("The promise of {promise} has settled already, but await always pauses.")) \
    X(AWAIT_SETTLED_SEEN, N_("The rest of {task} joins the microtask queue."), N_("The promise of {promise} has settled already, but await always pauses.")) \
    X(READY_FULFILLED, N_("{task} joins the microtask queue at once."), N_("Its promise is fulfilled already, but a callback must always wait.")) \
    X(READY_REJECTED, SAME, N_("Its promise is rejected already, but a callback must always wait.")) \
    X(FOLLOWS, N_("The promise of {waiter} now waits on that of {promise}."), N_("It will settle the same way, one microtask later.")) \
    X(JOIN_ALL, N_("{method} waits on its inputs: 0 of {inputs} so far."), N_("It starts none of them. It is fulfilled once all are, and rejected as soon as one is.")) \
    X(JOIN_ALL_SETTLED, SAME, N_("It is fulfilled once all have settled, either way. It is never rejected.")) \
    X(JOIN_ANY, SAME, N_("The first to be fulfilled decides. It is rejected only if all are.")) \
    X(JOIN_RACE, SAME, N_("The first to settle decides, whether it is fulfilled or rejected.")) \
    \
    X(RESOLVE, N_("resolve fulfils the promise of {promise} with {value}."), N_("It calls nothing itself: what waits is only queued.")) \
    X(RESOLVE_UNHEARD, SAME, N_("Nothing waits on it yet. It keeps the value for whoever asks later.")) \
    X(REJECT, N_("reject rejects the promise of {promise} with {value}."), N_("It throws nothing, and calls nothing: what waits is only queued.")) \
    X(REJECT_UNHEARD, SAME, N_("Something must handle that before the microtasks are done.")) \
    X(EXECUTOR_THROWS, N_("The executor throws {value}."), N_("That does not reach its caller: it rejects the promise of {promise}, as reject would.")) \
    X(RESOLVE_ADOPTS, N_("The promise of {promise} is resolved with another promise, or a thenable."), N_("It stays pending, but from now on it follows that one.")) \
    X(LATE_RESOLVE, N_("resolve is called with {value}, and nothing happens."), N_("The promise of {promise} was resolved already: only the first try counts.")) \
    X(LATE_REJECT, N_("reject is called with {value}, and nothing happens."), N_("The promise of {promise} was resolved already: only the first try counts.")) \
    X(LATE_THROW, N_("The executor throws {value}, and nothing happens."), N_("The promise of {promise} was resolved already, so the error is lost.")) \
    X(LATE_INPUT, N_("This result comes too late for {promise}, and nothing happens."), N_("A promise settles only once. The other inputs are not cancelled, only ignored.")) \
    X(ASYNC_RETURNS, N_("{promise} returns {value}, which fulfils its promise."), N_("An async function's result always goes to its promise.")) \
    X(ASYNC_ENDS, N_("{promise} returns {value}, and the stack is empty again."), N_("That fulfils its promise, on which nothing waits.")) \
    X(ASYNC_ADOPTS, N_("{promise} returns a promise, or a thenable."), N_("Its own promise stays pending, and from now on follows that one.")) \
    X(ASYNC_THROWS, N_("{promise} throws {value}, which rejects its promise."), N_("An exception never leaves an async function: it becomes a rejection.")) \
    X(ASYNC_THROWS_UNHEARD, SAME, N_("The exception does not reach its caller, who must await or catch the promise.")) \
    X(HANDLER_RETURNS, N_("{running} returns {value}, which fulfils the next promise."), N_("That is how a value goes down a chain.")) \
    X(HANDLER_RECOVERS, SAME, N_("The rejection has been handled, so the chain carries on fulfilled.")) \
    X(HANDLER_ENDS, N_("{running} returns {value}, and the stack is empty again."), N_("That fulfils the next promise, on which nothing waits.")) \
    X(HANDLER_ADOPTS, N_("{running} returns a promise, or a thenable."), N_("The next promise of the chain stays pending, and from now on follows that one.")) \
    X(FINALLY_ADOPTS, N_("The promise of {promise} is set to follow the earlier result."), N_("finally() ignores what its callback returns, unless that fails.")) \
    X(HANDLER_THROWS, N_("{running} throws {value}, which rejects the next promise."), N_("In a chain an exception is no crash: it goes on as a rejection.")) \
    X(HANDLER_THROWS_UNHEARD, SAME, N_("The chain ends here, with nothing to handle that.")) \
    X(PASSES_VALUE, N_("The value {value} passes by {waiter}, to the next promise."), N_("That callback is only for a rejection, so it is not called.")) \
    X(PASSES_REJECTION, N_("The rejection passes by {waiter}, to the next promise."), N_("It goes down the chain, one microtask for each link, until it meets a handler.")) \
    X(PASSES_REJECTION_UNHEARD, SAME, N_("The chain ends here, with nothing to handle it.")) \
    X(FOLLOWED_VALUE, N_("The promise of {promise} is fulfilled with {value}."), N_("It takes the result of the one that it followed.")) \
    X(FULFILLED, SAME, N_("The work that it stood for is done.")) \
    X(FULFILLED_REQUEST, SAME, N_("An async generator answers each request through a promise.")) \
    X(JOINED_ALL, SAME, N_("All inputs are fulfilled. Their values are in the order given.")) \
    X(JOINED_ALL_SETTLED, SAME, N_("All inputs have settled, and it tells how each did.")) \
    X(JOINED_ANY, SAME, N_("That input was the first to be fulfilled. The others carry on.")) \
    X(JOINED_RACE, SAME, N_("That input was the first to settle. The others are not cancelled.")) \
    X(FOLLOWED_REJECTION, N_("The promise of {promise} is rejected with {value}."), N_("It takes the result of the one that it followed.")) \
    X(REJECTED, SAME, N_("The work that it stood for has failed.")) \
    X(REJECTED_REQUEST, SAME, N_("An exception in an async generator rejects the request that it was serving.")) \
    X(JOIN_FAILED_ALL, SAME, N_("One rejection is enough. The other inputs are not cancelled.")) \
    X(JOIN_FAILED_ANY, SAME, N_("No input is left that could be fulfilled.")) \
    X(JOIN_FAILED_RACE, SAME, N_("That input was the first to settle. The others are not cancelled.")) \
    X(JOIN_FAILED, SAME, "") \
    \
    X(WOKEN, N_("{task} moves from its promise to the microtask queue."), N_("It is ready, but must wait for an empty stack.")) \
    X(WOKEN_NO_CATCH, SAME, N_("It has no callback for a rejection, but passing that on takes a microtask.")) \
    X(WOKEN_NO_THEN, SAME, N_("It has no callback for a value, but passing that on takes a microtask.")) \
    X(WOKEN_COMBINATOR, N_("A job to tell {waiter} of this result joins the microtask queue."), N_("Like any callback, {waiter} hears of a result only in a microtask.")) \
    X(WOKEN_FOLLOWER, SAME, N_("A promise that follows another gets its result in a microtask.")) \
    X(WOKEN_AWAIT, N_("The rest of {task} moves from the promise that it awaited to the microtask queue."), N_("It is ready, but must wait for an empty stack.")) \
    X(START_GIVEN, N_("{task} moves to the stack, and is given {value}."), USUAL) \
    X(START_CATCHES, N_("{task} moves to the stack, and catches {value}."), USUAL) \
    X(START_AWAIT_GIVES, N_("{task} moves to the stack, and its await gives {value}."), USUAL) \
    X(START_AWAIT_THROWS, N_("{task} moves to the stack, and its await throws {value}."), USUAL) \
    X(START_COUNTED, N_("{task} moves from the microtask queue to the stack."), N_("None of your code runs in it: it notes one result, which makes {arrived} of {inputs}.")) \
    \
    X(DRAIN, N_("The loop turns to the microtask queues."), N_("They are empty, so it moves on. There is such a drain after every single callback.")) \
    X(DRAIN_INTERNAL, SAME, N_("All that is in them is Node's own work, which is folded away.")) \
    X(DRAIN_BUSY, SAME, N_("It drains them whenever the stack empties, before it does anything else.")) \
    X(DRAIN_AHEAD, SAME, N_("They are drained every time the stack empties, so {other} has to wait.")) \
    X(DRAIN_BROWSER, N_("The browser turns to the microtask queue."), N_("It is empty. This checkpoint follows every task and every listener.")) \
    X(DRAIN_BROWSER_BUSY, SAME, N_("At this checkpoint it runs them all, before any other task or any painting.")) \
    X(PHASE_TIMERS, N_("The loop comes to the timers phase."), N_("It reads the clock, and runs the timers that are due by now.")) \
    X(PHASE_PENDING, N_("The loop comes to the pending phase."), N_("Here it runs the I/O callbacks that were put off from earlier.")) \
    X(PHASE_IDLE, N_("The loop comes to idle/prepare."), N_("This phase is libuv's own: no JavaScript runs in it.")) \
    X(PHASE_POLL, N_("The loop comes to the poll phase."), N_("Here it collects finished I/O, and sleeps if there is nothing to run yet.")) \
    X(PHASE_CHECK, N_("The loop comes to the check phase."), N_("Here it runs the setImmediate callbacks that were queued before now.")) \
    X(PHASE_CLOSE, N_("The loop comes to the close phase."), N_("Here it calls back for the sockets and handles that were closed, newest first.")) \
    X(PHASE_EXIT, N_("The loop stops."), N_("Nothing is left that keeps it alive.")) \
    X(PHASE_EXIT_PAUSED, SAME, N_("A pending promise does not keep it alive, so the await marked ‖ never resumes.")) \
    X(PHASE_EXIT_PENDING, SAME, N_("A pending promise does not keep it alive, so what waits on one will never run.")) \
    X(PHASE_EXIT_UNREF, SAME, N_("All that still waits is unref'd, so it does not keep the loop alive.")) \
    X(PHASE_EXIT_EARLY, SAME, N_("The program has been told to exit, so whatever still waits will never run.")) \
    X(PHASE_EXIT_FAILED, SAME, N_("The error ends the program, so whatever still waits will never run.")) \
    X(PHASE_EXIT_BROWSER, N_("The browser has nothing left to run."), N_("A real page would stay open, waiting for events.")) \
    X(PHASE_EXIT_LISTENING, N_("Nothing is left to run, but {target} still listens for {event}."), "") \
    X(PHASE_TASK, N_("The browser looks for its next task."), N_("It takes one, runs it to its end, and then runs the microtasks.")) \
    X(PHASE_RENDER, N_("The browser gets ready to draw a frame."), N_("Animation callbacks run first; then come style, layout and paint.")) \
    X(SLEEP, N_("There is nothing to run, so the loop sleeps for {span}."), N_("It uses no CPU, and wakes for the nearest timer or for I/O.")) \
    X(COMPUTE, N_("{running} has now kept the stack busy for {span}."), N_("The loop is blocked meanwhile: no timer or I/O callback can run.")) \
    \
    X(ERROR, N_("Nothing catches {text}."), N_("An uncaught exception ends the program.")) \
    X(ERROR_REJECTION, N_("Nothing handles the rejection {text}."), N_("With the microtasks drained it counts as unhandled, which ends the program.")) \
    X(ERROR_BROWSER, N_("Nothing handles {text}."), N_("A browser reports it in the console, and carries on.")) \
    X(ERROR_CAUGHT, N_("Nothing catches {text}, but the program listens for such errors."), N_("So it carries on.")) \
    X(ERROR_SYNTAX, N_("The script does not load: {text}"), "") \
    X(ERROR_UNSUPPORTED, "{text}", "") \
    X(FINISH, N_("The program {ending}."), "") \
    X(LISTEN, N_("A listener for {event} on {target} waits under Web APIs."), N_("Nothing is queued until that event comes, and the script goes on.")) \
    X(INPUT_CLICK, N_("Someone clicks {target}."), N_("That cannot interrupt the script: it is a task, and waits its turn.")) \
    X(INPUT_TYPE, N_("Someone types in {target}."), N_("Each key is a task, and waits its turn.")) \
    X(DISPATCH_DOWN, N_("The {event} event passes {target} on its way down."), N_("No capturing listener waits there.")) \
    X(DISPATCH_DOWN_HEARD, SAME, N_("A listener there captures it, and so runs before those of the target.")) \
    X(DISPATCH_TARGET, N_("The {event} event reaches its target, {target}."), N_("No listener waits there.")) \
    X(DISPATCH_TARGET_HEARD, SAME, N_("Its listeners run now, with the microtasks after each.")) \
    X(DISPATCH_UP, N_("The {event} event bubbles up to {target}."), N_("No listener waits there.")) \
    X(DISPATCH_UP_HEARD, SAME, N_("A listener there hears of all such events below it, and runs now.")) \
    X(DISPATCH_STOPPED, N_("The {event} event goes no further than {target}."), N_("A listener has stopped its propagation.")) \
    X(PAINT, N_("The browser paints the page."), N_("Only now do changes show. What a task changes and changes back never does.")) \
    X(FINISH_LISTENING, N_("The page is idle, and {target} still listens for {event}."), "") \
    X(FINISH_BROWSER, N_("The run is over."), "") \
    \
    X(TEST_BEGIN, N_("The test {part} begins."), N_("Whatever else runs in the meantime is folded.")) \
    X(REQUEST_BEGIN, N_("The request {part} comes in."), N_("Whatever else runs while it waits is folded into a step that says who cut in.")) \
    X(TEST_PASSED, N_("The test passes, after {took}."), N_("Its own code ran for {busy}.")) \
    X(TEST_FAILED, N_("The test fails, after {took}."), "{message}") \
    X(TEST_SKIPPED, N_("The test is skipped."), "") \
    X(TEST_END, N_("The test ends with no result, after {took}."), "") \
    X(REQUEST_ANSWERED, N_("The request is answered with {status}, after {took}."), N_("Its own code ran for {busy}.")) \
    X(REQUEST_DROPPED, N_("The request ends with no answer, after {took}."), "{message}") \
    X(OTHERS, NP_("{others} ran here: {count} callback.", "{others} ran here: {count} callbacks."), "{printed}") \
    X(OTHERS_COUNTLESS, NP_("{others} ran here: {count} callback or more.", "{others} ran here: {count} callbacks or more."), "{printed}") \
    \
    X(CHOICE, "", N_("In this schedule, for {chosen}, {choice}."))
// clang-format on
