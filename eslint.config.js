import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".cache"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text stays text, and amounts never pass through a float.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML", "toFixed"].map((property) => ({ property }))],
      "no-restricted-globals": ["error", "parseFloat"],
    },
  },
  { files: ["clients/js/test/**"], languageOptions: { globals: globals.node } },
];
