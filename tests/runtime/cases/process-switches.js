// The parts of `process` that switch something on or off.
'use strict';

const timer = setTimeout(() => console.log('the timer ran'), 50);
process.unref(timer);
console.log(timer.hasRef());
process.ref(timer);
console.log(timer.hasRef());
process.ref({ [Symbol.for('nodejs.ref')]: () => console.log('by symbol'), ref() {} });
process.unref(null);

process.on('warning', (warning) => console.log('warned:', warning.message));
process.noDeprecation = true;
process.emitWarning('silenced', 'DeprecationWarning');
process.emitWarning('of another type');
process.noDeprecation = false;
process.throwDeprecation = true;
process.emitWarning('thrown', 'DeprecationWarning');

process.setUncaughtExceptionCaptureCallback((error) => console.log('captured:', error.message));
try {
  process.setUncaughtExceptionCaptureCallback(() => {});
} catch (error) {
  console.log(error.code, error.message);
}

process.on('exit', () => console.log('exit was emitted'));
setTimeout(() => {
  process._exiting = true;
  process.exit();
}, 60);
