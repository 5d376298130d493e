// Unrelated elements are siblings, and a press is a task before the click's.
// page: <button id="start">a</button><button id="stop">b</button>
// click: start stop start
const start = document.querySelector('button#start');
for (const type of ['pointerdown', 'mousedown', 'focus', 'blur', 'pointerup', 'mouseup', 'click']) {
  start.addEventListener(type, async () => { console.log(type); await null; console.log('after', type); });
}
start.onmousedown = () => setTimeout(() => console.log('timeout from the press'));
document.querySelector('button#stop').onclick = function () { console.log('stop', this.id, document.activeElement.id); };
setTimeout(() => console.log('timeout from the script'));
