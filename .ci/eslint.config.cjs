const js = require('@eslint/js');
const globals = require('globals');

// The syntax is what Node.js 12 reads.
module.exports = [js.configs.recommended, { languageOptions: { ecmaVersion: 2020, globals: globals.node } }];
