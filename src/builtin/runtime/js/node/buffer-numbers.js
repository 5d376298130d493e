// The methods that read and write numbers in a Buffer: readUInt16BE, writeDoubleLE and their kin.
'use strict';

const { checkType, codedError, outOfRange } = require('../shared/errors');

/** Buffer's word for each type, and DataView's. */
const TYPES = {
  Int8: 'Int8',
  Int16: 'Int16',
  Int32: 'Int32',
  UInt8: 'Uint8',
  UInt16: 'Uint16',
  UInt32: 'Uint32',
  BigInt64: 'BigInt64',
  BigUInt64: 'BigUint64',
  Float: 'Float32',
  Double: 'Float64',
};

/**
 * @param {Uint8Array} buffer
 * @param {number} offset
 * @param {number} size
 * @returns {any}
 */
function viewAt(buffer, offset, size) {
  const last = buffer.length - size;
  checkType(offset, 'offset', 'number');
  if (!Number.isInteger(offset)) throw outOfRange('offset', 'an integer', offset);
  if (last < 0) {
    const message = 'Attempt to access memory outside buffer bounds';
    throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
  }
  if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset);
  return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
}

/**
 * @param {number | bigint} value
 * @param {string} type
 * @param {number} bits
 */
function checkFits(value, type, bits) {
  if (type.startsWith('Float')) return;
  const count = 2n ** BigInt(bits);
  const least = type.includes('Uint') ? 0n : -count / 2n;
  const most = least + count - 1n;
  if (value < least || value > most) throw outOfRange('value', `>= ${least} and <= ${most}`, value);
}

/** @param {any} prototype */
function defineNumberMethods(prototype) {
  for (const [word, type] of Object.entries(TYPES)) {
    const bits = Number(type.replace(/\D+/, ''));
    for (const order of bits === 8 ? [''] : ['LE', 'BE']) {
      /** @this {Uint8Array} */
      const read = function (offset = 0) {
        return viewAt(this, offset, bits / 8)[`get${type}`](0, order === 'LE');
      };
      /** @this {Uint8Array} @param {number | bigint} value */
      const write = function (value, offset = 0) {
        checkFits(value, type, bits);
        viewAt(this, offset, bits / 8)[`set${type}`](0, value, order === 'LE');
        return offset + bits / 8;
      };
      for (const name of [word + order, word.replace('UInt', 'Uint') + order]) {
        Object.assign(prototype, { [`read${name}`]: read, [`write${name}`]: write });
      }
    }
  }
}

module.exports = { defineNumberMethods };
