const stream = new ReadableStream({
  start(controller) {
    controller.enqueue('one');
    controller.enqueue('two');
    controller.close();
  },
});
(async () => {
  for await (const chunk of stream) console.log(chunk);
})();
console.log('reading');
