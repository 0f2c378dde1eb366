import { parseSite } from '../userscript/match-pattern.ts';
import type { PlanItem } from './import-plan.ts';
import { quoted } from './notes.ts';

/** A line of a manager's blacklist, and the same as `parseSite` reads it, if it can be put that way. */
export interface BlacklistLine {
  text: string;
  site: string | undefined;
}

/** A line that we cannot read is named, and costs no other. */
export function readBlacklist(lines: BlacklistLine[], notes: string[] = []): { blockedSites: string[]; note?: string } {
  const isUsable = ({ site }: BlacklistLine): boolean => site !== undefined && parseSite(site) !== undefined;
  const lost = lines.filter((line) => !isUsable(line)).map(({ text }) => text);
  const lostNote = lost.length > 0 ? `These lines of the blacklist did not come along: ${quoted(lost)}.` : [];
  return {
    blockedSites: [...new Set(lines.filter(isUsable).flatMap(({ site }) => site ?? []))],
    note: [lostNote, notes].flat().join(' ') || undefined,
  };
}

/** Of another manager's general settings, only the blacklist comes along. */
export function planBlacklist(lines: BlacklistLine[], notes: string[] = []): PlanItem[] {
  const { blockedSites, note } = readBlacklist(lines, notes);
  return blockedSites.length > 0 || note ? [{ kind: 'settings', label: '', preferences: { blockedSites }, note }] : [];
}

/** A line in the syntax of `@include`. A glob that names no host, such as `*login*`, becomes a regular expression. */
export function fromInclude(text: string): BlacklistLine {
  const namesHost = /^([a-z*]+:\/\/|\*[^/]*\.[^/]+\/|[^*]+$)/i.test(text);
  // No regular expression can say what `.tld` does.
  const hasTld = /\.tld\b/i.test(text);
  if (/^\/.+\/\w*$/.test(text) || hasTld || (namesHost && parseSite(text))) return { text, site: text };
  if (!text.includes('*')) return { text, site: undefined };
  const source = text.replace(/[$()+./?[\\\]^{|}]/g, '\\$&').replace(/\*+/g, '.*');
  return { text, site: `/${`^${source}$`.replace(/^\^\.\*|\.\*\$$/g, '').replace(/^\$?$/, '.')}/` };
}
