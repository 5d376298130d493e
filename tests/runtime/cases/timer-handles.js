// What a script can see and change through the objects that the timer functions return.
const cleared = setTimeout(console.log, 10, 'never');
clearTimeout(`${cleared}`);
console.log(cleared._destroyed, cleared.refresh() === cleared);
for (const junk of [undefined, null, {}, 12345, setImmediate(() => console.log('immediate'))]) clearTimeout(junk);
let runs = 0;
const again = setTimeout(function () {
  console.log('run', ++runs, this === again, again._destroyed);
  if (runs === 1) again.refresh();
  if (runs === 2) setImmediate(() => console.log('revived', again._destroyed, again.refresh()._destroyed));
  if (runs === 3) stopByField();
}, 50);
function stopByField() {
  const interval = setInterval(() => {
    console.log('beat', interval._repeat);
    interval._onTimeout = null;
  }, 5);
}
const immediate = setImmediate(() => console.log('inside', immediate._destroyed, immediate.hasRef()));
