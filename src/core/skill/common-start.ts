const scheme = /^[a-z][a-z\d+.:-]{0,30}:\/\//i;
/** Such as `api/v2/hooks?key=`. Anything longer, or with capitals or more digits, may be a token. */
const plainWords = /^(?:[a-z]{0,11}\d{0,2}[/.?=&_:-]){0,30}/;
const minTokenLength = 8;

const openings = [
  /^-----BEGIN [A-Z\d ]+-----\s*/,
  // A JSON Web Token begins with the name of its algorithm.
  /^(?:authorization: )?(?:bearer )?eyJ[\w-]+\./i,
  /^authorization: \w+ /i,
  /^\{\s*"\w+"\s*:\s*"?/,
  /^[a-z]{2,6}[-_](?:live|test|proj|pat|ant-api\d\d)[-_]/,
  // Any one word, as in `Bearer …` or `password123`.
  /^[A-Z]?[a-z]{1,10}(?![a-z])[ _-]?/,
];

/** The start of a secret that other text may well share, and that tells nothing by itself. */
export function commonStartOf(secret: string): string {
  if (scheme.test(secret)) return commonStartOfUrl(secret);
  return openings.map((opening) => startOf(secret, opening)).find(Boolean) ?? '';
}

function commonStartOfUrl(url: string): string {
  const extend = (start: string, pattern: RegExp): string => start + startOf(url.slice(start.length), pattern);
  const beforeHost = startOf(url, scheme);
  if (/^[^/?#]*@/.test(url.slice(beforeHost.length))) return extend(beforeHost, /^[^:@]*:/);
  const beforeToken = extend(extend(beforeHost, /^[^/?#]*/), plainWords);
  // With no token after it, the host may be what is secret.
  return url.length - beforeToken.length >= minTokenLength ? beforeToken : extend(beforeHost, plainWords);
}

const startOf = (text: string, pattern: RegExp): string => pattern.exec(text)?.[0] ?? '';
