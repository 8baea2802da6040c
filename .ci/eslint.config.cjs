const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  // The syntax is what Node.js 12 reads.
  { files: ['**/*.cjs'], languageOptions: { ecmaVersion: 2020, globals: globals.node } },
  // jest's driver needs Node.js 18, as jest itself does.
  { files: ['**/run_jest.cjs'], languageOptions: { ecmaVersion: 2022 } },
  { files: ['report.js', 'pages.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
];
