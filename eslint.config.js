'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  // Cases and examples are input data.
  { ignores: ['build*/', 'examples/', 'screenshots/', '**/cases/', '**/fixtures/'] },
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
  { files: ['ui/**'], languageOptions: { sourceType: 'script', globals: globals.browser } },
];
