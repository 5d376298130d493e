// What can be wrong with a catalogue, beside the template that is taken from the source.
const { spawnSync } = require('node:child_process');

/** The entries of a .po file by context and English, the header aside. */
function parse(po) {
  const entries = new Map();
  for (const block of po.replace(/"\n"/g, '').split(/\n\n+/)) {
    const fields = (name) =>
      [...block.matchAll(new RegExp(`^(?:#~ )?${name} "(.*)"$`, 'gm'))].map((match) => match[1]);
    const english = fields('msgid(?:_plural)?');
    if (!english[0]) continue;
    entries.set([...fields('msgctxt'), ...english].join(' | '), {
      english,
      forms: fields('msgstr(?:\\[\\d\\])?'),
      fuzzy: /^#,.*fuzzy/m.test(block),
    });
  }
  return entries;
}

const slotsOf = (text) => [...new Set(text.match(/\{[a-z_]+\}/g))].sort();

function hasWrongSlot({ english, forms }) {
  const known = slotsOf(english.join());
  // The form for one may spell its number out, but the last form serves for any number.
  const needed = (nth) =>
    nth === forms.length - 1
      ? slotsOf(english.at(-1))
      : slotsOf(english[0]).filter((slot) => slot !== '{count}');
  return forms.some(
    (form, nth) =>
      slotsOf(form).some((slot) => !known.includes(slot)) ||
      needed(nth).some((slot) => !form.includes(slot)),
  );
}

// A word or two may well be the same in both languages.
const isCopied = ({ english, forms }) =>
  english.some((text) => forms.includes(text) && /\b[a-z]+ [a-z]+ [a-z]+\b/i.test(text));

function faults(template, po) {
  const found = [];
  const check = spawnSync('msgfmt', ['--check', '-o', '/dev/null', '-'], { input: po });
  if (check.status !== 0) found.push(`msgfmt: ${check.error ?? check.stderr}`);
  const [wanted, had] = [parse(template), parse(po)];
  for (const key of wanted.keys()) if (!had.has(key)) found.push(`missing: ${key}`);
  for (const [key, entry] of had) {
    const tabs = (text) => text.split('\\t').length;
    if (!wanted.has(key)) found.push(`obsolete: ${key}`);
    else if (entry.forms.includes('')) found.push(`missing: ${key}`);
    else if (entry.fuzzy) found.push(`fuzzy: ${key}`);
    else if (isCopied(entry)) found.push(`English: ${key}`);
    else if (hasWrongSlot(entry)) found.push(`wrong slot: ${key}`);
    else if (tabs(entry.forms[0]) !== tabs(entry.english[0])) found.push(`wrong tabs: ${key}`);
  }
  return found;
}

module.exports = { parse, faults, slotsOf };
