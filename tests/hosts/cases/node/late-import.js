console.log('before');
import('node:zlib').then(({ gzipSync, gunzipSync }) => {
  console.log(gunzipSync(gzipSync('squeezed')).toString());
});
