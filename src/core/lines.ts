/** The lines of a text, whichever system saved it. */
export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** A short quotation for a message. */
export function excerpt(text: string, maxLength = 60): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}
