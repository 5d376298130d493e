const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { parse, faults, slotsOf } = require('./catalogues');

const root = path.join(__dirname, '../..');
const folder = path.join(root, 'src/lang/catalogues');
const read = (...names) => fs.readFileSync(path.join(...names), 'utf8');
const areas = fs.readdirSync(folder).filter((name) => name !== 'refresh');
const catalogues = fs.readdirSync(path.join(folder, 'common')).filter((f) => f.endsWith('.po'));
const templates = new Map(
  areas.map((area) => [
    area,
    execFileSync(path.join(folder, 'refresh'), ['--template', area], { encoding: 'utf8' }),
  ]),
);

for (const area of areas)
  for (const name of catalogues)
    test(`${area}/${name} is whole and fresh (./dev translate refreshes it)`, () => {
      assert.deepEqual(faults(templates.get(area), read(folder, area, name)), []);
    });

test('a message that two areas share has one translation', () => {
  for (const name of catalogues) {
    const seen = new Map();
    for (const area of areas)
      for (const { key, forms } of entriesOf(area, name)) {
        assert.deepEqual(forms, seen.get(key) ?? forms, `${area}/${name}: ${key}`);
        seen.set(key, forms);
      }
  }
});

// A plural is found by its first form alone.
function entriesOf(area, name) {
  return [...parse(read(folder, area, name))].map(([key, { english, forms }]) => ({
    key: english[1] ? key.slice(0, -` | ${english[1]}`.length) : key,
    forms,
  }));
}

const sources = ['src', 'ui']
  .flatMap((top) =>
    fs.readdirSync(path.join(root, top), { recursive: true }).map((file) => `${top}/${file}`),
  )
  .filter((file) => /\.([ch]|js)$/.test(file) && file !== 'src/lang/lang.h');

test('every file that marks a message belongs to an area', () => {
  const covered = new Set([...templates.values()].join().split(/\s/));
  const marks = (file) => /\b(N|S|N?C|[NS]?P)?_\(\s*["']/.test(read(root, file));
  assert.deepEqual(
    sources.filter((file) => marks(file) && !covered.has(file)),
    [],
  );
});

// Otherwise its name would be shown, braces and all.
test('some code in the folder of a message fills each of its slots', () => {
  const codeOf = (...folders) =>
    sources.filter((file) => folders.includes(path.dirname(file))).map((file) => read(root, file));
  const shared = codeOf('src/lang', 'src/words').join();
  const unfilled = [];
  for (const file of sources.filter((name) => /\.[ch]$/.test(name))) {
    const calls = read(root, file).match(/\b(N|N?C|N?P)?_\((\s*"(\\.|[^"\\])*",?)+/g) ?? [];
    const code = calls.length ? codeOf(path.dirname(file)).join() + shared : '';
    // An exported page fills some by itself, from the keys of an object.
    const script = codeOf(`${path.dirname(file)}/page`).join();
    for (const slot of slotsOf(calls.join())) {
      const name = slot.slice(1, -1);
      if (
        !code.includes(`"${name}"`) &&
        !code.includes(`"${slot}"`) &&
        !script.includes(` ${name}:`)
      )
        unfilled.push(`${file}: ${slot}`);
    }
  }
  assert.deepEqual(unfilled, []);
});

test('each kind of fault is caught', () => {
  const header = read(folder, 'common/fr.po').split('\n\n')[0];
  const one = (text) => `msgid "{task} runs for ever."\nmsgstr "${text}"`;
  const many = (...forms) =>
    `msgid "{count} call"\nmsgid_plural "{count} calls"\n` +
    forms.map((form, nth) => `msgstr[${nth}] "${form}"`).join('\n');
  const kinds = (...entries) =>
    faults([one(''), many('', '')].join('\n\n'), [header, ...entries].join('\n\n') + '\n').map(
      (fault) => fault.split(':')[0],
    );
  const [sentence, plural] = [one('{task} démarre.'), many('un appel', '{count} appels')];
  assert.deepEqual(kinds(sentence, plural), []);
  assert.deepEqual(kinds(plural), ['missing']);
  assert.deepEqual(kinds(one(''), plural), ['missing']);
  assert.deepEqual(kinds(`#, fuzzy\n${sentence}`, plural), ['fuzzy']);
  assert.deepEqual(kinds(sentence, plural, 'msgid "Gone."\nmsgstr "Parti."'), ['obsolete']);
  assert.deepEqual(kinds(sentence, plural, '#~ msgid "Gone."\n#~ msgstr "Parti."'), ['obsolete']);
  assert.deepEqual(kinds(one('{task} runs for ever.'), plural), ['English']);
  assert.deepEqual(kinds(one('{tâche} démarre.'), plural), ['wrong slot']);
  assert.deepEqual(kinds(one('{task} démarre {when}.'), plural), ['wrong slot']);
  assert.deepEqual(kinds(sentence, many('un appel', 'des appels')), ['wrong slot']);
  assert.deepEqual(kinds(one('{task}\\tdémarre.'), plural), ['wrong tabs']);
  assert.deepEqual(kinds(sentence, many('{count} appel')), ['msgfmt']);
});
