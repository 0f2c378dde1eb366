import type { SkillPreview } from '../../core/api/skill-page-apis.ts';
import { messageOf } from '../../core/errors.ts';
import type { FoundPackage, Source } from '../../core/skill/model.ts';
import { namedSource } from '../../core/skill/source.ts';
import { call } from '../shared/background.ts';

/** A skill that can be installed. */
export interface Candidate {
  found: FoundPackage;
  preview: SkillPreview;
  source: Source;
}

export interface Candidates {
  readable: Candidate[];
  /** Why each of the others cannot be installed. */
  problems: string[];
}

export async function downloadCandidates(url: string): Promise<Candidates> {
  const found = await call('skills.download', { url });
  return toCandidates(found, namedSource('url', new URL(url.trim()).href));
}

/** One skill's problem hides no other skill. */
export async function toCandidates(packages: FoundPackage[], source: Source): Promise<Candidates> {
  const candidates: Candidates = { readable: [], problems: [] };
  for (const found of packages) {
    try {
      if (found.problem) throw new Error(found.problem);
      candidates.readable.push({
        found,
        source,
        preview: await call('skills.preview', { files: found.files, source }),
      });
    } catch (error) {
      if (packages.length === 1) throw error;
      candidates.problems.push(`${found.folder}: ${messageOf(error)}`);
    }
  }
  return candidates;
}
