import client from "../client/js/eslint.config.js";

export default [
  { ignores: ["eslint.config.mjs"] },
  ...client,
  {
    // Names are users' text, so nothing may be parsed as HTML.
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "bindTooltip", "bindPopup"].map(
          (property) => ({ property }),
        ),
      ],
    },
  },
];
