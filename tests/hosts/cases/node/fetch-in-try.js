async function getUser() {
  try {
    const res = await fetch('data:application/json,{"name":"Ada"}');
    if (!res.ok) throw new Error(`HTTP ${res.status}`);
    const { name } = await res.json();
    console.log(name.toUpperCase());
  } catch (error) {
    console.log('failed:', error.message);
  }
}
getUser();
console.log('waiting');
