async function digest(message) {
  const bytes = await crypto.subtle.digest('SHA-1', new TextEncoder().encode(message));
  return [...new Uint8Array(bytes)].map((b) => b.toString(16).padStart(2, '0')).join('');
}
digest('abc').then(console.log);
