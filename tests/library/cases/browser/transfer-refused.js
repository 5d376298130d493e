// What cannot be sent, and what is left of a buffer that was.
const { port1, port2 } = new MessageChannel();
const spare = new MessageChannel().port1;
const buffer = new ArrayBuffer(8);
const attempts = {
  'port not listed': () => port1.postMessage(spare),
  'port in itself': () => port1.postMessage(0, [port1]),
  'listed twice': () => port1.postMessage(0, [spare, spare]),
  'not transferable': () => port1.postMessage(0, [{}]),
  element: () => port1.postMessage(document.body),
  event: () => structuredClone(new Event('x')),
  'failed copy': () => port1.postMessage(() => {}, [spare, buffer]),
  'first time': () => port1.postMessage(new Uint8Array(buffer), { transfer: [spare, buffer] }),
  'port again': () => port1.postMessage(0, [spare]),
  'buffer again': () => port1.postMessage(0, [buffer]),
  structuredClone() {
    const copied = new ArrayBuffer(4);
    console.log(structuredClone(copied, { transfer: [copied] }).byteLength, copied.byteLength);
  },
};
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    attempt();
    console.log(name, 'sent', buffer.byteLength);
  } catch (error) {
    console.log(name, error.name);
  }
}
port2.onmessage = ({ data, ports }) => console.log(data.length, ports.length);
