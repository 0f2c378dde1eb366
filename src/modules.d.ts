/** The polyfill hands back Chromium's own `browser`, so Chromium's types describe it. */
declare module 'webextension-polyfill' {
  const browser: typeof chrome;
  export default browser;
}

/** See tooling/bundle-as-text.ts. */
declare module 'bundle:*' {
  const expression: string;
  export default expression;
}

declare module 'bundle-file:*' {
  const path: string;
  export default path;
}
