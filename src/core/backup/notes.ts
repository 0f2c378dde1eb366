import { excerpt } from '../lines.ts';

export function quoted(texts: string[]): string {
  return texts.map((text) => `"${excerpt(text, 200)}"`).join(', ');
}

/** Names those of the user's settings that are set. They have no counterpart here. */
export function noteLost(settings: Record<string, boolean>): string[] {
  const lost = Object.keys(settings).filter((name) => settings[name]);
  return lost.length > 0 ? [`These settings did not come along: ${lost.join(', ')}.`] : [];
}
