// Messages that go into the trace in English, and that loopscope translates where it shows them.
'use strict';

/**
 * Marks `message` for the catalogues, and fills its slots.
 * @param {string} message
 * @param {Record<string, unknown>} [slots]
 */
function S_(message, slots) {
  return slots ? message.replace(/\{(\w+)\}/g, (_, name) => `${slots[name]}`) : message;
}

module.exports = { S_ };
