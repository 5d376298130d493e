// A program of its own, for run/hosts.c: prints "yes" if this Node can parse a script, and runs none
// of it. Its arguments are `file PATH` or `code TEXT`.
'use strict';

const fs = require('node:fs');
const vm = require('node:vm');

const [kind, subject] = process.argv.slice(2);
const text = kind === 'file' ? fs.readFileSync(subject, 'utf8') : subject;

/** Node takes the types out of TypeScript's files and of --eval, from 22.18 on. */
function withoutTypes() {
  const strips = Reflect.get(process.features, 'typescript');
  if (!strips || (kind === 'file' && !/\.[cm]?ts$/.test(subject))) return text;
  return Reflect.get(require('node:module'), 'stripTypeScriptTypes')(text, { mode: strips });
}

/** @param {() => unknown} compile */
function succeeds(compile) {
  try {
    compile();
    return true;
  } catch {
    return false;
  }
}

/** @param {() => string} code */
const parses = (code) =>
  succeeds(() => vm.compileFunction(code())) || succeeds(() => new vm.SourceTextModule(code()));

if (parses(() => text) || parses(withoutTypes)) process.stdout.write('yes');
