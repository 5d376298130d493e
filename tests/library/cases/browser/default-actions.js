// What follows a click, for each kind of element.
document.body.innerHTML = `<form id="form">
  <label id="far" for="box"><b id="word">x</b></label><input id="box" type="checkbox">
  <label id="near"><input id="one" type="radio" name="r" checked><a id="link" href="#">y</a></label>
  <input id="two" type="radio" name="r"><input id="text" value="first">
  <label id="off"><input id="dead" type="checkbox" disabled></label>
  <fieldset disabled><button id="fenced">z</button></fieldset>
  <button id="send"><i id="icon">s</i></button><button id="plain" type="button">p</button>
  <button id="clear" type="reset">r</button></form>`;
const $ = (id) => document.getElementById(id);
let heard = [];
let prevented = '';
for (const type of ['click', 'input', 'change', 'submit', 'reset']) {
  $('form').addEventListener(type, (event) => {
    heard.push(`${type}:${event.target.id}`);
    if (type === 'submit' || event.target.id === prevented) event.preventDefault();
  });
}
function attempt(what, action) {
  heard = [];
  action();
  const checked = ['box', 'one', 'two'].filter((id) => $(id).checked);
  console.log(`${what}: ${heard.join(' ')} [${checked}] ${$('text').value}`);
}
$('text').value = 'typed';
for (const id of 'word box two two near off fenced icon plain two link clear'.split(' '))
  attempt(id, () => $(id).click());
for (prevented of ['far', 'box', 'two', 'send'])
  attempt(`prevented ${prevented}`, () => $(prevented).click());
prevented = '';
attempt('MouseEvent', () => $('box').dispatchEvent(new MouseEvent('click', { bubbles: true })));
attempt('Event', () => $('box').dispatchEvent(new Event('click', { bubbles: true })));
attempt('not bubbling', () => $('word').dispatchEvent(new MouseEvent('click')));
$('text').focus();
$('far').click();
console.log('focus on', document.activeElement.id);
attempt('assigned', () => ($('two').checked = true));
attempt('reset()', () => $('form').reset());
attempt('requestSubmit()', () => $('form').requestSubmit());
