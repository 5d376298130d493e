// A microtask can still stop a person's click, and a listener that throws stops nothing.
// page: <form id="form"><input type="checkbox" id="box"><button id="send">s</button></form>
// click: box box send
const form = document.getElementById('form');
const box = form.querySelector('input#box[type=checkbox]');
form.querySelector('button#send');
let clicks = 0;
box.addEventListener('click', async (event) => { await null; if (clicks++ === 0) { event.preventDefault(); event.stopPropagation(); } });
box.addEventListener('click', () => { queueMicrotask(() => console.log('microtask', box.checked)); throw new Error('oops'); });
window.onerror = (message) => { console.log(message); return true; };
box.onchange = () => console.log('change', box.checked);
document.addEventListener('click', (event) => console.log('document', event.target.id));
form.onsubmit = () => { console.log('submit'); return false; };
