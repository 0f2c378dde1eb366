/** See tooling/bundle-as-text.ts. */
declare module 'bundle:*' {
  const expression: string;
  export default expression;
}

declare module 'bundle-file:*' {
  const path: string;
  export default path;
}
