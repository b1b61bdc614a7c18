// For `.ci/lint`. TypeScript checks the same scripts, and knows the browser's names.
module.exports = [
  require("@eslint/js").configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
