// Buffers and text in each encoding.
const attempt = (f) => { try { console.log(f()); } catch (error) { console.log(error.name, error.code, error.message); } };
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
  const texts = ['', 'a', 'ab', 'né?😀>>'].map((text) => Buffer.from(text).toString(encoding));
  console.log(encoding, JSON.stringify(texts), Buffer.from(texts[3], encoding));
}
const buffer = Buffer.from('hello world');
buffer.slice(0, 1)[0] = 72;
console.log(`${buffer}`, buffer.toString('utf8', 6), buffer.subarray(-2), JSON.stringify(buffer.subarray(0, 2)), buffer.map((b) => b + 1));
console.log(buffer.indexOf('o'), buffer.indexOf('o', 5), buffer.lastIndexOf('l', -3), buffer.includes('z'), buffer.indexOf(32), buffer.indexOf(''));
console.log(Buffer.concat([buffer, Uint8Array.of(33)]).toString(), Buffer.concat([buffer], 3), Buffer.alloc(5, 'ab'), Buffer.from([257, -1]), Buffer.from('1g22', 'hex'));
const small = Buffer.alloc(4);
console.log(small.write('a€€'), small.write('ff', 3, 'hex'), buffer.copy(small, 2), small, small.equals(small), Buffer.compare(small, buffer), Buffer.byteLength('€'));
console.log(small.writeUInt16BE(258), small.writeInt16LE(-2, 2), small, small.readUint32LE(), small.readInt8(2), small.readFloatBE());
console.log(Buffer.from(Uint16Array.of(1, 2).buffer, 2), Buffer.from(buffer.toJSON()).length, Buffer.isBuffer(new Uint8Array()), Buffer.isEncoding('utf-9'));
for (const f of [() => Buffer.from(5), () => Buffer.alloc(-1), () => buffer.toString('x'), () => small.readUInt32BE(1), () => small.writeUInt8(256), () => Buffer.concat(['a']), () => atob('*'), () => btoa('€')]) attempt(f);
const decoder = new TextDecoder();
console.log([...new TextEncoder().encode('\ufeffa€')].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })), decoder.decode(Uint8Array.of(0xff)));
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff)));
console.log(new TextEncoder().encodeInto('a€', new Uint8Array(3)), btoa('hi'), atob('aGk='));
const original = { when: new Date(0), map: new Map([[1, [2]]]) };
original.self = original;
console.log(structuredClone(original), structuredClone(new RangeError('copied')).message);
console.log(structuredClone([new (class A { x = /a/g; get y() { return 1; } })(), , Buffer.alloc(1), new Set([Object(1)])]));
for (const value of [() => {}, [Symbol('s')], { a: new WeakMap() }, Promise.resolve()]) attempt(() => structuredClone(value));
