// window.event is the event whose listener is running.
const show = (where) => console.log(where, window.event?.type);
addEventListener('inner', () => show('inner'));
addEventListener('outer', () => {
  dispatchEvent(new Event('inner'));
  show('after inner');
  queueMicrotask(() => show('microtask of a dispatch'));
});
dispatchEvent(new Event('outer'));
show('script');
onmessage = () => {
  show('listener');
  queueMicrotask(() => show('microtask of a task'));
  setTimeout(() => show('timer'));
};
postMessage(0, '*');
