// process.exitCode takes integers and their strings.
for (const code of ['', 'two', {}, true, 2n, 2.1, NaN, null, '6']) {
  try { process.exitCode = code; console.log(process.exitCode); } catch (error) { console.log(error.code); }
}
