// TypeScript's checker knows the browser's names, so it is the one that reports undefined ones.
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
  { files: ["framework/replay/**"], languageOptions: { sourceType: "module" } },
];
