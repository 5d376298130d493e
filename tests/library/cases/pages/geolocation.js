navigator.geolocation.getCurrentPosition(
  (position) => console.log(position.coords.latitude, position.coords.longitude),
  (error) => console.log(error.code)
);
Promise.resolve().then(() => console.log('promise'));
console.log('geolocation' in navigator);
