// An idle callback waits for the tasks and the frame, unless its timeout comes first.
setTimeout(() => {
  requestIdleCallback((deadline) => {
    console.log('idle', deadline.didTimeout, deadline.timeRemaining() <= 50);
    while (deadline.timeRemaining() > 0);
    requestIdleCallback(starve);
  });
  cancelIdleCallback(requestIdleCallback(() => console.log('never')));
  requestAnimationFrame(() => console.log('frame'));
}, 50);
function starve() {
  const { port1, port2 } = new MessageChannel();
  let isStarving = true;
  port1.onmessage = () => {
    for (const end = Date.now() + 5; Date.now() < end; );
    if (isStarving) port2.postMessage(0);
  };
  requestIdleCallback((deadline) => { isStarving = false; console.log('late', deadline.didTimeout, deadline.timeRemaining()); }, { timeout: 100 });
  port2.postMessage(0);
}
