import js from "@eslint/js";

// tsc knows which names are defined.
export default [{ ignores: ["out"] }, js.configs.recommended, { rules: { "no-undef": "off" } }];
