// The frame that answers a click comes before the listener's tasks. An id is also a global.
// page: <button id="go">go</button>
// click: go
go.onclick = () => {
  setTimeout(() => console.log('timeout'));
  Promise.resolve().then(() => requestAnimationFrame(() => console.log('frame')));
};
