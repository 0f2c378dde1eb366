import type { Arrival } from '../item.ts';
import type { Draft, Source } from '../skill/model.ts';
import { theUser } from '../skill/source.ts';

/** Database 1 and backups 1 and 2 knew less of a skill's history. This works out the rest, for both. */

type Link = Omit<Arrival, 'origin' | 'upstreamId'> & { revisionId: string };

interface EarlierSkill {
  source: Source;
  revisionId: string;
  updatetime: number;
  draftId?: string;
  agentDrafts?: Record<string, string>;
}

/** The links come oldest first. An edit is taken to build on what the source had last given. */
export function withOrigins<Given extends Link>(links: Given[]): (Given & Arrival)[] {
  let upstreamId: string | undefined;
  return links.map((link) => {
    if (link.source.kind === 'user' || link.state === 'draft') return { ...link, origin: 'edit', upstreamId };
    const origin = upstreamId ? 'update' : 'install';
    upstreamId = link.revisionId;
    return { ...link, origin };
  });
}

export function toDrafts(skill: EarlierSkill, links: Link[]): Draft[] {
  const isPublished = links.some(({ revisionId, state }) => revisionId === skill.revisionId && state === 'published');
  const ofClients = Object.values(skill.agentDrafts ?? {}).filter((id) => id !== skill.draftId);

  return [...new Set([...ofClients, skill.draftId])].flatMap((revisionId) => {
    const link = links.find((other) => other.revisionId === revisionId);
    if (!link || link.state === 'archived' || (isPublished && revisionId === skill.revisionId)) return [];
    const isOutdated = link.state === 'draft' && link.createdAt < skill.updatetime;
    const before = links.findLast((other) => other.state === 'published' && other.createdAt < link.createdAt);
    const { source } = link;
    const isOfClient = link.state === 'draft' && source.kind === 'client';
    return {
      revisionId: link.revisionId,
      // The workbench goes on showing the draft that it showed.
      writer: isOfClient && !(isPublished && isOutdated && revisionId === skill.draftId) ? source : theUser,
      baseId: isPublished ? (isOutdated ? before?.revisionId : skill.revisionId) : undefined,
      unreviewedFrom: isOfClient && source.id !== skill.source.id ? source : undefined,
    };
  });
}
