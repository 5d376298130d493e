const crypto = require("crypto");

console.log(crypto.createHash("sha256").update("hello").digest("hex"));
crypto.scrypt("password", "salt", 8, { N: 16 }, (err, key) => console.log(key.toString("hex")));
console.log("not blocked");
