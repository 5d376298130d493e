// click: label
// A person's click on a label focuses its control and clicks it, with microtasks in between.
document.body.innerHTML = '<label id="label" for="box">Agree</label><input id="box" type="checkbox">';
for (const type of ['mousedown', 'focusin', 'mouseup', 'click', 'input', 'change']) {
  document.addEventListener(type, ({ target, isTrusted }) => {
    console.log(type, target.id, isTrusted);
    queueMicrotask(() => console.log('microtask'));
  });
}
