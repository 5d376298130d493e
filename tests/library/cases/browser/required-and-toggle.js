// An empty required input stops a submit, and a <details> says in a later task that it has changed.
document.body.innerHTML = `<form><input id="a" required><input id="b" type="checkbox" required>
  <input required disabled><button id="go"></button><button id="skip" formnovalidate></button></form>
  <details><summary>more</summary></details>`;
const [form, a, b, go, skip, details, summary] = ['form', '#a', '#b', '#go', '#skip', 'details', 'summary'].map(
  (selector) => document.querySelector(selector),
);
form.addEventListener('invalid', (event) => console.log('invalid', event.target.id), true);
form.onsubmit = (event) => (event.preventDefault(), console.log('submit'));
go.click();
console.log('focus', document.activeElement.id);
skip.click();
a.value = 'x';
form.requestSubmit();
b.checked = true;
go.click();

details.ontoggle = () => console.log('toggle', details.open);
for (let i = 0; i < 3; i++) summary.click();
queueMicrotask(() => console.log('microtask', details.open));
