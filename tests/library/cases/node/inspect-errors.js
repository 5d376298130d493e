// Errors, printed. Their frames differ from engine to engine, so each is given a fixed one.
const framed = (error) => Object.defineProperty(error, 'stack', { value: `${error.stack.split('\n    at ')[0]}\n    at f (a.js:1:1)` });
class Quiet extends Error {}
class ParseError extends Error {}
class Named extends Error { name = 'Named'; status = 404; }
class HttpError extends Error { constructor(m) { super(m); this.name = 'HttpError'; } }
for (const Type of [Error, TypeError, Quiet, ParseError, Named, HttpError]) console.log(framed(new Type('it broke')));
console.log(framed(new Error()), framed(new Error('two\nlines')));
console.log({ nested: [framed(Object.assign(new RangeError('far'), { code: 'E_FAR' }))] });
console.log(framed(new Error('outer', { cause: 'plain' })), framed(new AggregateError([1, 'two'], 'all failed')));
console.log(Object.defineProperty(new Error('bare'), 'stack', { value: '' }), { a: { b: { c: framed(new Error('deep')) } } });
const rejected = Promise.reject(framed(new Error('no')));
rejected.catch(() => {});
console.log(rejected, framed(new DOMException('stop', 'AbortError')));
console.log('%s', framed(new Error('as text')));
function Legacy(message) { this.name = 'Legacy'; this.message = message; Error.captureStackTrace(this, Legacy); }
function caller() { return new Legacy('old'); }
console.log(caller().stack.split('\n', 2).map((line) => line.replace(/ \(.*/, '')));
