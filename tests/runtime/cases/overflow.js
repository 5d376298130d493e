// An overflow is a RangeError, in code from new Function too, and when it is being traced.
for (const dive of [function again() { again(); }, new Function('(function again() { again(); })()')]) {
  try { dive(); } catch (error) { console.log(error.name, error instanceof RangeError); }
}
setImmediate(new Function('try { (function again() { again(); })(); } catch { console.log("survived"); }'));
