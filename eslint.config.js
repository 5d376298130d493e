'use strict';

const fs = require('node:fs');
const path = require('node:path');
const js = require('@eslint/js');
const globals = require('globals');

const RUNTIME = 'src/builtin/runtime/js';
/** The folders of the runtime, each with those that it may use. The top level boots them all. */
const LAYERS = {
  core: [],
  shared: ['core'],
  node: ['shared', 'core'],
  browser: ['shared', 'core'],
};

/** Refuses a path, even one in a table of files, that leaves `layer` for a folder not below it. */
function layerRules([layer, below]) {
  const barred = Object.keys(LAYERS).filter((other) => other !== layer && !below.includes(other));
  const selector = `Literal[value=/^(\\.\\.\\x2f)+(${[...barred, 'boot', 'main'].join('|')})\\b/]`;
  const message = `${layer}/ may use only: ${[layer, ...below].join(', ')}. See core/host.d.ts.`;
  return {
    files: [`${RUNTIME}/${layer}/**`],
    rules: { 'no-restricted-syntax': ['error', { selector, message }] },
  };
}

/** The files that `file` requires, at once or lazily, each with where `text` does so. */
function requiredBy(file, text = fs.readFileSync(file, 'utf8')) {
  return [...text.matchAll(/(?<!`)require\('(\.[^']*)'\)/g)]
    .map(({ 1: name, index }) => ({ to: path.resolve(file, '..', `${name}.js`), index }))
    .filter(({ to }) => fs.existsSync(to));
}

/** The `no-cycle` of eslint-plugin-import follows only `import`, and so finds no circle here. */
const noCircle = {
  create: ({ filename, sourceCode, report }) => ({
    Program() {
      const seen = new Set();
      const leadsBack = ({ to }) =>
        to === filename || (!seen.has(to) && seen.add(to) && requiredBy(to).some(leadsBack));
      const first = requiredBy(filename, sourceCode.text).find(leadsBack);
      const message = 'What this requires leads back here. See core/host.d.ts.';
      if (first) report({ loc: sourceCode.getLocFromIndex(first.index), message });
    },
  }),
};

module.exports = [
  // Cases and examples are input data.
  { ignores: ['build*/', 'examples/', 'screenshots/', '**/cases/', '**/fixtures/', '**/latent/'] },
  js.configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/*.mjs'], languageOptions: { sourceType: 'module' } },
  { files: ['ui/**'], languageOptions: { sourceType: 'module', globals: globals.browser } },
  ...Object.entries(LAYERS).map(layerRules),
  {
    files: [`${RUNTIME}/**`],
    plugins: { runtime: { rules: { 'no-circle': noCircle } } },
    rules: { 'runtime/no-circle': 'error' },
  },
];
