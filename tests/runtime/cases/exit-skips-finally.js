// process.exit ends everything on the stack, and an 'exit' listener may change the code.
process.on('exit', (code) => {
  console.log('exit', code, process._exiting);
  queueMicrotask(() => console.log('never'));
  process.exit(code + 1);
});
(async () => {
  await null;
  try { [1].forEach(() => process.exit(259)); } catch { console.log('never'); } finally { console.log('never'); }
})();
queueMicrotask(() => console.log('never'));
