import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";

export default [
    js.configs.recommended,
    stylistic.configs.customize({ indent: 4, quotes: "double", semi: true, braceStyle: "1tbs" }),
    {
        rules: {
            "@stylistic/max-len": ["error", { code: 100 }],
            "curly": ["error", "multi-line"],
            "eqeqeq": "error",
            "no-implicit-coercion": "error",
            "no-nested-ternary": "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            // tsc checks names, and knows those of the browser.
            "no-undef": "off",
        },
    },
];
