// structuredClone moves the buffers that it is told to, and none if it fails.
const bytes = new Uint8Array([1, 2, 3]);
const transfer = [bytes.buffer];
const attempts = [
  () => structuredClone(() => {}, { transfer }),
  () => structuredClone(bytes, { transfer: [bytes] }),
  () => structuredClone(bytes, { transfer }),
  () => structuredClone(bytes, { transfer }),
];
for (const attempt of attempts) {
  try {
    console.log(attempt(), bytes.length);
  } catch (error) {
    console.log(error.name, bytes.length);
  }
}
