/* Every sentence that the viewer says about a step. choose.c picks the row.
 *
 * A row is an id, what happened, and the rule behind it. SAME repeats the fact of the row above:
 * such rows differ in their rule, which may depend on the state. USUAL is the rule that the step
 * would have with no news of a promise. Fact and rule together should fit two rows of 78 columns.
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
 *   {event}     the type of a DOM event     {target}    the element that it is at */
#pragma once

#define SAME NULL
#define USUAL "{usual}"

// clang-format off
#define NARRATE_PHRASES(X) \
    X(READY, "Nothing has run yet.", "The script runs first, top to bottom. Only then does the event loop look at its queues.") \
    \
    X(LINE, "Line {line} runs.", "") \
    X(LINE_MANY, "{count} more statements run, folded into this step.", "They print nothing and schedule nothing, and no callback can run meanwhile.") \
    X(CALL, "{function} is called.", "It goes on top of the stack, and its caller waits underneath until it returns.") \
    X(CALL_ITSELF, SAME, "It has called itself: each call has its own place on the stack, and its own variables.") \
    X(CALL_ANONYMOUS, SAME, "It runs at once, on top of its caller: no queue is involved.") \
    X(CALL_NEXT, SAME, "No code of yours called it: it runs as part of the same task, on an empty stack.") \
    X(CALL_API, SAME, "It goes on top of the stack, like any other function.") \
    X(CALL_RESUMED, "{function} is back on the stack.", "It has kept its place and its variables while it was away.") \
    X(RETURN, "{function} returns.", "It comes off the stack, and its caller carries on.") \
    X(RETURN_LAST, SAME, "It comes off the stack.") \
    X(RETURN_HANDLER, SAME, "What it returns goes to the next promise in the chain.") \
    X(RETURN_FINALLY, SAME, "finally() ignores what it returns, and passes the earlier result on.") \
    X(RETURN_SETTLING, SAME, "What it returns goes to its promise.") \
    X(RETURN_MANY, "{count} more calls come off the stack.", "") \
    X(THROW, "{function} is thrown off the stack by an exception.", "The stack unwinds until that is caught, or becomes a promise's rejection.") \
    X(THROW_SETTLING, "{function} ends with an exception.", "That rejects its promise.") \
    X(AWAIT, "{function} pauses at await, and comes off the stack.", "Nothing is blocked. It resumes, as a microtask, once its promise settles.") \
    X(AWAIT_SETTLING, "{function} pauses at await.", "Nothing is blocked. It resumes, as a microtask, once its promise settles.") \
    X(AWAIT_READY, "{function} pauses at await; the rest of it joins the microtask queue.", "await pauses even if its value is ready.") \
    X(AWAIT_UNWRITTEN, "{function} pauses, and comes off the stack.", "An async generator awaits each value that it yields or returns.") \
    X(AWAIT_UNWRITTEN_SETTLING, "{function} pauses.", "An async generator awaits each value that it yields or returns.") \
    X(AWAIT_UNWRITTEN_READY, "{function} pauses; the rest of it joins the microtask queue.", "An async generator awaits each value that it yields or returns.") \
    X(GENERATOR, "{function} returns a generator, and comes off the stack.", "None of its body runs until a value is asked for.") \
    X(YIELD, "{function} pauses at yield, and comes off the stack.", "It carries on when its next value is asked for.") \
    X(YIELD_SETTLING, "{function} pauses at yield.", "The value goes to the promise that next() returned. It carries on when another is asked for.") \
    X(OUTPUT, "The program prints {text}.", "") \
    X(OUTPUT_CALL, "{function} prints {text}.", "It runs at once, on top of the stack: no queue is involved.") \
    X(OUTPUT_FIRST, SAME, "It runs at once, on top of the stack. The clock moves: a first output is slow in Node.") \
    X(SKIP, "{running} does a lot of work, so the rest of its steps are left out.", "Nothing else can run until it ends.") \
    \
    X(WAIT_TIMER, "{task} waits under Web APIs for {delay}.", "The script does not wait with it. A delay is only a minimum.") \
    X(WAIT_ZERO, "{task} waits under Web APIs.", "In Node a delay of 0 means 1 ms, and a delay is only a minimum.") \
    X(WAIT_ZERO_BROWSER, "{task} waits under Web APIs.", "A delay of 0 does not mean now: it must still go through the task queue.") \
    X(WAIT_COERCED, "{task} waits under Web APIs for {delay}.", "Node counts whole milliseconds, and makes a delay that is out of range 1 ms.") \
    X(WAIT_CLAMPED, "{task} waits under Web APIs for {delay}.", "Once timers nest more than five deep, a browser makes each wait at least 4 ms.") \
    X(WAIT_INTERVAL, "{task} goes back under Web APIs, due at {due}.", "An interval starts over after each run; missed beats are not made up.") \
    X(WAIT_RESTARTED, "The timer of {task} is set again, and is due at {due}.", "") \
    X(WAIT_UNREF, "{task} waits, but does not keep the loop alive.", "It is unref'd: if nothing else is left, the program ends without it.") \
    X(WAIT_REF, "{task} keeps the loop alive again.", "") \
    X(WAIT_POOL, "{task} waits under Web APIs.", "{api} works on the thread pool, and JavaScript carries on.") \
    X(WAIT_POOL_FULL, SAME, "Every thread of the pool has a job, so {api} must wait its turn.") \
    X(WAIT_SYSTEM, "{task} waits for the operating system.", "JavaScript carries on, and the loop queues it when there is news.") \
    X(WAIT_FRAME, "{task} waits for the next frame.", "The browser draws about 60 times a second, not after every task.") \
    X(WAIT_REPLY, "{task} waits under Web APIs for {delay}.", "The answer is simulated: nothing leaves this machine. It will come as a task.") \
    X(WAIT_EVENT, "{task} waits for its event.", "The browser queues a task when that happens; script cannot tell when it will.") \
    X(WAIT_CLOSE, "{task} waits for a socket or other handle to be closed.", "") \
    X(WAIT,  "{task} waits under Web APIs.", "The host looks after it, and queues it when there is something to do.") \
    X(WAIT_MANY, "{count} more callbacks wait under Web APIs.", "") \
    X(CANCEL, "{task} is cancelled, and will not run.", "") \
    X(CANCEL_DONE, "{task} is over, and will not run again.", "") \
    X(CANCEL_MANY, "{count} more callbacks are cancelled.", "") \
    \
    X(QUEUE_TICK, "{task} joins the nextTick queue.", "Ticks run as soon as the stack is empty, ahead of promise jobs.") \
    X(QUEUE_TICK_BEHIND, SAME, "Promise jobs are being run now, and all of them finish before any new tick.") \
    X(QUEUE_TICK_MODULE, SAME, "An ES module runs as a microtask, so its promise jobs all come before this tick.") \
    X(QUEUE_PROMISE, "{task} joins the microtask queue.", "Its promise has settled, but it must wait for an empty stack.") \
    X(QUEUE_PROMISE_FULFILLED, SAME, "Its promise is fulfilled, but it must wait for an empty stack.") \
    X(QUEUE_PROMISE_REJECTED, SAME, "Its promise is rejected, but it must wait for an empty stack.") \
    X(QUEUE_AWAIT, "The rest of {task} joins the microtask queue.", "What it awaits has settled, but it must wait for an empty stack.") \
    X(QUEUE_AWAIT_UNNAMED, "{task} joins the microtask queue.", "What it awaits has settled.") \
    X(QUEUE_THENABLE, "A job to adopt a promise joins the microtask queue.", "Resolving one promise with another, as by returning it, costs two extra microtasks.") \
    X(QUEUE_THENABLE_ANY, SAME, "A promise that is resolved with a thenable calls its then() in a microtask.") \
    X(QUEUE_THENABLE_FINALLY, SAME, "finally() passes its result on through a promise of its own, which costs two extra microtasks.") \
    X(QUEUE_MICROTASK, "{task} joins the microtask queue.", "It runs once the stack is empty, before any macrotask.") \
    X(QUEUE_TIMER, "{task} is due, and moves to the macrotask queue.", "It is ready, but it is the loop that decides when it runs.") \
    X(QUEUE_TIMER_BUSY, SAME, "It cannot interrupt running code: it must wait until the stack is empty.") \
    X(QUEUE_TIMER_BEHIND, SAME, "It must wait for {other}: microtasks go first.") \
    X(QUEUE_TIMER_OVERTAKEN, "{task} moves back in the timers queue.", "Node keeps a list for each delay, and runs all that is due in one list before the next.") \
    X(QUEUE_IMMEDIATE, "{task} joins the check queue.", "Immediates run in the check phase, right after poll.") \
    X(QUEUE_IMMEDIATE_NEXT, SAME, "This check phase runs only what was queued before it began, so it waits a turn.") \
    X(QUEUE_POLL, "The I/O is ready, so {task} moves to the macrotask queue.", "I/O callbacks run in the poll phase.") \
    X(QUEUE_PENDING, "{task} joins the pending queue.", "Its result was known at once, and libuv puts such callbacks off to the pending phase.") \
    X(QUEUE_CLOSE, "{task} joins the close queue.", "A closed handle calls back in the close phase, at the end of the turn.") \
    X(QUEUE_CLOSE_AHEAD, SAME, "It goes ahead of {other}: close callbacks run newest first.") \
    X(QUEUE_CLOSE_NEXT, SAME, "This close phase runs only what was closed before it began, so it waits a turn.") \
    X(QUEUE_TASK, "{task} joins the task queue.", "The browser runs one task at a time, each on an empty stack.") \
    X(QUEUE_FRAME, "{task} joins the frame queue.", "Animation callbacks run together, just before the browser paints.") \
    X(QUEUE_MANY, "{count} more callbacks join the {queue} queue.", "") \
    \
    X(START_SCRIPT, "The main script goes on the stack.", "It runs to its end before any callback can: nothing interrupts running code.") \
    X(START_HOOK, "{task} is called for the '{api}' event.", "It goes straight on the stack, through no queue.") \
    X(START_BEFORE_EXIT, SAME, "The loop has run out of work, and carries on only if this adds some.") \
    X(START_TICK, "{task} moves from the nextTick queue to the stack.", "Ticks run oldest first, until none is left.") \
    X(START_TICK_FIRST, SAME, "It runs before {other}: that queue is emptied first.") \
    X(START_TICK_AHEAD, SAME, "It runs before {other}: ticks precede macrotasks.") \
    X(START_MICROTASK, "{task} moves from the microtask queue to the stack.", "Microtasks run oldest first, until none is left.") \
    X(START_MICROTASK_FIRST, SAME, "It runs before {other}: microtasks precede macrotasks.") \
    X(START_MICROTASK_NO_TICK, SAME, "{other} waits: once begun, promise jobs all go first.") \
    X(START_MICROTASK_MODULE, SAME, "{other} waits: an ES module is itself a microtask.") \
    X(START_MICROTASK_NESTED, SAME, "The stack is empty between two listeners or scripts, so microtasks run there.") \
    X(START_PASS_VALUE, SAME, "None of your code runs in it: it only hands a value on to the next promise.") \
    X(START_PASS_REJECTION, SAME, "None of your code runs in it: the rejection passes on to the next promise.") \
    X(START_COMBINATOR, SAME, "None of your code runs in it: it tells {api} of one result.") \
    X(START_THENABLE, SAME, "It only calls then() on the promise to be adopted.") \
    X(START_TIMER, "{task} moves from the macrotask queue to the stack.", "The loop hands over a callback only when the stack is empty.") \
    X(START_TIMER_LATE, SAME, "It was due {late} ago: a delay is only a minimum.") \
    X(START, "{task} moves from the {queue} queue to the stack.", "The loop hands over one callback at a time, when the stack is empty.") \
    X(START_MANY, "The same callbacks run {count} more times, folded into this step.", "") \
    X(START_MANY_STARVING, SAME, "{other} still waits: microtasks that queue more of them starve the loop.") \
    X(END_SCRIPT, "The main script ends, and the stack is empty.", "From here on, the event loop decides what runs.") \
    X(END, "{task} is done, and the stack is empty again.", "") \
    X(END_STRETCH, "{task} comes off the stack, which is empty again.", "") \
    X(END_NESTED, "{task} is done.", "") \
    X(END_THROWN, "{running} ends with an exception, and the stack is empty.", "") \
    \
    X(CALL_EXECUTOR, "new Promise makes a pending promise, and calls its executor.", "The executor runs at once. It is given resolve and reject, to settle the promise.") \
    X(MADE_NEW, "new Promise makes a pending promise.", "Its executor runs at once. It is given resolve and reject, which settle the promise.") \
    X(MADE, "{method} makes a promise.", "") \
    X(MADE_FULFILLED, "{method} makes a promise that is fulfilled already, with {value}.", "Nothing is queued, since nothing waits on it yet.") \
    X(MADE_REJECTED, "{method} makes a promise that is rejected already, with {value}.", "Something must handle that before the microtasks are done.") \
    X(CALL_ASYNC, "{function} is called, and gets a pending promise.", "It runs at once, up to its first await. How it ends will settle that promise.") \
    X(RETURN_ASYNC, "{function} comes off the stack.", "Its caller gets its promise, and carries on.") \
    X(RETURN_EXECUTOR, "{function} returns.", "What it returns is ignored: only resolve, reject or an exception settles the promise.") \
    \
    X(THEN_WAITS, "{method}() leaves {waiter} waiting on the promise of {promise}.", "It returns a new promise: the next link of the chain.") \
    X(CATCH_WAITS, SAME, "It is only for a rejection. A new promise is returned.") \
    X(AWAIT_PROMISE, "{function} pauses at await, to wait on the promise of {promise}.", "It comes off the stack, so nothing is blocked meanwhile.") \
    X(AWAIT_PROMISE_SEEN, "{waiter} pauses at await, to wait on the promise of {promise}.", "It comes off the stack, so nothing is blocked meanwhile.") \
    X(AWAIT_SETTLED, "{function} pauses at await; the rest of it joins the microtask queue.", "The promise of {promise} has settled already, but await always pauses.") \
    X(AWAIT_SETTLED_SEEN, "The rest of {task} joins the microtask queue.", "The promise of {promise} has settled already, but await always pauses.") \
    X(READY_FULFILLED, "{task} joins the microtask queue at once.", "Its promise is fulfilled already, but a callback must always wait.") \
    X(READY_REJECTED, SAME, "Its promise is rejected already, but a callback must always wait.") \
    X(FOLLOWS, "The promise of {waiter} now waits on that of {promise}.", "It will settle the same way, one microtask later.") \
    X(JOIN_ALL, "{method} waits on its inputs: 0 of {inputs} so far.", "It starts none of them. It is fulfilled once all are, and rejected as soon as one is.") \
    X(JOIN_ALL_SETTLED, SAME, "It is fulfilled once all have settled, either way. It is never rejected.") \
    X(JOIN_ANY, SAME, "The first to be fulfilled decides. It is rejected only if all are.") \
    X(JOIN_RACE, SAME, "The first to settle decides, whether it is fulfilled or rejected.") \
    \
    X(RESOLVE, "resolve fulfils the promise of {promise} with {value}.", "It calls nothing itself: what waits is only queued.") \
    X(RESOLVE_UNHEARD, SAME, "Nothing waits on it yet. It keeps the value for whoever asks later.") \
    X(REJECT, "reject rejects the promise of {promise} with {value}.", "It throws nothing, and calls nothing: what waits is only queued.") \
    X(REJECT_UNHEARD, SAME, "Something must handle that before the microtasks are done.") \
    X(EXECUTOR_THROWS, "The executor throws {value}.", "That does not reach its caller: it rejects the promise of {promise}, as reject would.") \
    X(RESOLVE_ADOPTS, "The promise of {promise} is resolved with another promise, or a thenable.", "It stays pending, but from now on it follows that one.") \
    X(LATE_RESOLVE, "resolve is called with {value}, and nothing happens.", "The promise of {promise} was resolved already: only the first try counts.") \
    X(LATE_REJECT, "reject is called with {value}, and nothing happens.", "The promise of {promise} was resolved already: only the first try counts.") \
    X(LATE_THROW, "The executor throws {value}, and nothing happens.", "The promise of {promise} was resolved already, so the error is lost.") \
    X(LATE_INPUT, "This result comes too late for {promise}, and nothing happens.", "A promise settles only once. The other inputs are not cancelled, only ignored.") \
    X(ASYNC_RETURNS, "{promise} returns {value}, which fulfils its promise.", "An async function's result always goes to its promise.") \
    X(ASYNC_ENDS, "{promise} returns {value}, and the stack is empty again.", "That fulfils its promise, on which nothing waits.") \
    X(ASYNC_ADOPTS, "{promise} returns a promise, or a thenable.", "Its own promise stays pending, and from now on follows that one.") \
    X(ASYNC_THROWS, "{promise} throws {value}, which rejects its promise.", "An exception never leaves an async function: it becomes a rejection.") \
    X(ASYNC_THROWS_UNHEARD, SAME, "The exception does not reach its caller, who must await or catch the promise.") \
    X(HANDLER_RETURNS, "{running} returns {value}, which fulfils the next promise.", "That is how a value goes down a chain.") \
    X(HANDLER_RECOVERS, SAME, "The rejection has been handled, so the chain carries on fulfilled.") \
    X(HANDLER_ENDS, "{running} returns {value}, and the stack is empty again.", "That fulfils the next promise, on which nothing waits.") \
    X(HANDLER_ADOPTS, "{running} returns a promise, or a thenable.", "The next promise of the chain stays pending, and from now on follows that one.") \
    X(FINALLY_ADOPTS, "The promise of {promise} is set to follow the earlier result.", "finally() ignores what its callback returns, unless that fails.") \
    X(HANDLER_THROWS, "{running} throws {value}, which rejects the next promise.", "In a chain an exception is no crash: it goes on as a rejection.") \
    X(HANDLER_THROWS_UNHEARD, SAME, "The chain ends here, with nothing to handle that.") \
    X(PASSES_VALUE, "The value {value} passes by {waiter}, to the next promise.", "That callback is only for a rejection, so it is not called.") \
    X(PASSES_REJECTION, "The rejection passes by {waiter}, to the next promise.", "It goes down the chain, one microtask for each link, until it meets a handler.") \
    X(PASSES_REJECTION_UNHEARD, SAME, "The chain ends here, with nothing to handle it.") \
    X(FOLLOWED_VALUE, "The promise of {promise} is fulfilled with {value}.", "It takes the result of the one that it followed.") \
    X(FULFILLED, SAME, "The work that it stood for is done.") \
    X(FULFILLED_REQUEST, SAME, "An async generator answers each request through a promise.") \
    X(JOINED_ALL, SAME, "All inputs are fulfilled. Their values are in the order given.") \
    X(JOINED_ALL_SETTLED, SAME, "All inputs have settled, and it tells how each did.") \
    X(JOINED_ANY, SAME, "That input was the first to be fulfilled. The others carry on.") \
    X(JOINED_RACE, SAME, "That input was the first to settle. The others are not cancelled.") \
    X(FOLLOWED_REJECTION, "The promise of {promise} is rejected with {value}.", "It takes the result of the one that it followed.") \
    X(REJECTED, SAME, "The work that it stood for has failed.") \
    X(REJECTED_REQUEST, SAME, "An exception in an async generator rejects the request that it was serving.") \
    X(JOIN_FAILED_ALL, SAME, "One rejection is enough. The other inputs are not cancelled.") \
    X(JOIN_FAILED_ANY, SAME, "No input is left that could be fulfilled.") \
    X(JOIN_FAILED_RACE, SAME, "That input was the first to settle. The others are not cancelled.") \
    X(JOIN_FAILED, SAME, "") \
    \
    X(WOKEN, "{task} moves from its promise to the microtask queue.", "It is ready, but must wait for an empty stack.") \
    X(WOKEN_NO_CATCH, SAME, "It has no callback for a rejection, but passing that on takes a microtask.") \
    X(WOKEN_NO_THEN, SAME, "It has no callback for a value, but passing that on takes a microtask.") \
    X(WOKEN_COMBINATOR, "A job to tell {waiter} of this result joins the microtask queue.", "Like any callback, {waiter} hears of a result only in a microtask.") \
    X(WOKEN_FOLLOWER, SAME, "A promise that follows another gets its result in a microtask.") \
    X(WOKEN_AWAIT, "The rest of {task} moves from the promise that it awaited to the microtask queue.", "It is ready, but must wait for an empty stack.") \
    X(START_GIVEN, "{task} moves to the stack, and is given {value}.", USUAL) \
    X(START_CATCHES, "{task} moves to the stack, and catches {value}.", USUAL) \
    X(START_AWAIT_GIVES, "{task} moves to the stack, and its await gives {value}.", USUAL) \
    X(START_AWAIT_THROWS, "{task} moves to the stack, and its await throws {value}.", USUAL) \
    X(START_COUNTED, "{task} moves from the microtask queue to the stack.", "None of your code runs in it: it notes one result, which makes {arrived} of {inputs}.") \
    \
    X(DRAIN, "The loop turns to the microtask queues.", "They are empty, so it moves on. There is such a drain after every single callback.") \
    X(DRAIN_INTERNAL, SAME, "All that is in them is Node's own work, which is folded away.") \
    X(DRAIN_BUSY, SAME, "It drains them whenever the stack empties, before it does anything else.") \
    X(DRAIN_AHEAD, SAME, "They are drained every time the stack empties, so {other} has to wait.") \
    X(DRAIN_BROWSER, "The browser turns to the microtask queue.", "It is empty. This checkpoint follows every task and every listener.") \
    X(DRAIN_BROWSER_BUSY, SAME, "At this checkpoint it runs them all, before any other task or any painting.") \
    X(PHASE_TIMERS, "The loop comes to the timers phase.", "It reads the clock, and runs the timers that are due by now.") \
    X(PHASE_PENDING, "The loop comes to the pending phase.", "Here it runs the I/O callbacks that were put off from earlier.") \
    X(PHASE_IDLE, "The loop comes to idle/prepare.", "This phase is libuv's own: no JavaScript runs in it.") \
    X(PHASE_POLL, "The loop comes to the poll phase.", "Here it collects finished I/O, and sleeps if there is nothing to run yet.") \
    X(PHASE_CHECK, "The loop comes to the check phase.", "Here it runs the setImmediate callbacks that were queued before now.") \
    X(PHASE_CLOSE, "The loop comes to the close phase.", "Here it calls back for the sockets and handles that were closed, newest first.") \
    X(PHASE_EXIT, "The loop stops.", "Nothing is left that keeps it alive.") \
    X(PHASE_EXIT_PAUSED, SAME, "A pending promise does not keep it alive, so the await marked ‖ never resumes.") \
    X(PHASE_EXIT_PENDING, SAME, "A pending promise does not keep it alive, so what waits on one will never run.") \
    X(PHASE_EXIT_UNREF, SAME, "All that still waits is unref'd, so it does not keep the loop alive.") \
    X(PHASE_EXIT_EARLY, SAME, "The program has been told to exit, so whatever still waits will never run.") \
    X(PHASE_EXIT_FAILED, SAME, "The error ends the program, so whatever still waits will never run.") \
    X(PHASE_EXIT_BROWSER, "The browser has nothing left to run.", "A real page would stay open, waiting for events.") \
    X(PHASE_EXIT_LISTENING, "Nothing is left to run, but {target} still listens for {event}.", "To click or type, press I or use the mouse in the Page panel.") \
    X(PHASE_TASK, "The browser looks for its next task.", "It takes one, runs it to its end, and then runs the microtasks.") \
    X(PHASE_RENDER, "The browser gets ready to draw a frame.", "Animation callbacks run first; then come style, layout and paint.") \
    X(SLEEP, "There is nothing to run, so the loop sleeps for {span}.", "It uses no CPU, and wakes for the nearest timer or for I/O.") \
    X(COMPUTE, "{running} has now kept the stack busy for {span}.", "The loop is blocked meanwhile: no timer or I/O callback can run.") \
    \
    X(ERROR, "Nothing catches {text}.", "An uncaught exception ends the program.") \
    X(ERROR_REJECTION, "Nothing handles the rejection {text}.", "With the microtasks drained it counts as unhandled, which ends the program.") \
    X(ERROR_BROWSER, "Nothing handles {text}.", "A browser reports it in the console, and carries on.") \
    X(ERROR_CAUGHT, "Nothing catches {text}, but the program listens for such errors.", "So it carries on.") \
    X(ERROR_SYNTAX, "The script does not load: {text}", "") \
    X(ERROR_UNSUPPORTED, "{text}", "") \
    X(FINISH, "The program {ending}.", "") \
    X(LISTEN, "A listener for {event} on {target} waits under Web APIs.", "Nothing is queued until that event comes, and the script goes on.") \
    X(INPUT_CLICK, "Someone clicks {target}.", "That cannot interrupt the script: it is a task, and waits its turn.") \
    X(INPUT_TYPE, "Someone types in {target}.", "Each key is a task, and waits its turn.") \
    X(DISPATCH_DOWN, "The {event} event passes {target} on its way down.", "No capturing listener waits there.") \
    X(DISPATCH_DOWN_HEARD, SAME, "A listener there captures it, and so runs before those of the target.") \
    X(DISPATCH_TARGET, "The {event} event reaches its target, {target}.", "No listener waits there.") \
    X(DISPATCH_TARGET_HEARD, SAME, "Its listeners run now, with the microtasks after each.") \
    X(DISPATCH_UP, "The {event} event bubbles up to {target}.", "No listener waits there.") \
    X(DISPATCH_UP_HEARD, SAME, "A listener there hears of all such events below it, and runs now.") \
    X(DISPATCH_STOPPED, "The {event} event goes no further than {target}.", "A listener has stopped its propagation.") \
    X(PAINT, "The browser paints the page.", "Only now do changes show. What a task changes and changes back never does.") \
    X(FINISH_LISTENING, "The page is idle, and {target} still listens for {event}.", "To click or type, press I or use the mouse in the Page panel.") \
    X(FINISH_BROWSER, "The run is over.", "") \
    \
    X(TEST_BEGIN, "The test {part} begins.", "Whatever else runs in the meantime is folded.") \
    X(REQUEST_BEGIN, "The request {part} comes in.", "Whatever else runs while it waits is folded into a step that says who cut in.") \
    X(TEST_PASSED, "The test passes, after {took}.", "Its own code ran for {busy}.") \
    X(TEST_FAILED, "The test fails, after {took}.", "{message}") \
    X(TEST_SKIPPED, "The test is skipped.", "") \
    X(TEST_END, "The test ends with no result, after {took}.", "") \
    X(REQUEST_ANSWERED, "The request is answered with {status}, after {took}.", "Its own code ran for {busy}.") \
    X(REQUEST_DROPPED, "The request ends with no answer, after {took}.", "{message}") \
    X(OTHERS_ONE, "{others} ran here: 1 callback.", "{printed}") \
    X(OTHERS_MANY, "{others} ran here: {count} callbacks.", "{printed}") \
    X(OTHERS_COUNTLESS, "{others} ran here: {count} callbacks or more.", "{printed}") \
    \
    X(CHOICE, "", "In this schedule, {choice}.")
// clang-format on
