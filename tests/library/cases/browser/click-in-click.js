// click() does nothing inside click(), but works inside a person's click.
// page: <button id="button">a</button>
// click: button
const button = document.getElementById('button');
button.onclick = (event) => {
  console.log('enter', event.isTrusted);
  queueMicrotask(() => console.log('microtask', event.isTrusted));
  button.click();
  console.log('leave', event.isTrusted);
};
