import type { SigningKey } from '../../../core/client/link.ts';
import type { Scope } from '../../../core/client/model.ts';
import type { RunRecord } from '../../../core/run.ts';
import type { ConfigValues, Source } from '../../../core/skill/model.ts';
import type { UserscriptMetadata, UserscriptSettings } from '../../../core/userscript/model.ts';
import type { SkillRow, SpaceRow } from '../schema.ts';

/** The database as releases 0.1 and 0.2 stored it. Clients, spaces and the run log were rows of `settings`. */
export const version1Tables = {
  skills: 'id, &[space+name]',
  revisions: 'id',
  skillRevisions: '[skillId+revisionId], skillId, revisionId',
  files: 'digest',
  userscripts: 'id, &token, &[metadata.namespace+metadata.name], position',
  userscriptVersions: 'id, userscriptId',
  offers: 'userscriptId',
  values: '[userscriptId+key], userscriptId',
  valueVersions: 'userscriptId',
  settings: 'key',
  approvals: 'key, callerId, skillId',
  trash: 'id, removedAt',
};

/** A client was of the kind `agent`, and a space's id was `space:` and its name. */
export type OldSource = Omit<Source, 'kind'> & { kind: Source['kind'] | 'agent' };

interface OldItem {
  id: string;
  enabled: boolean;
  generation: number;
  offeredVersion?: string;
  installtime: number;
  updatetime: number;
}

export interface OldUserscript extends OldItem {
  token: string;
  position: number;
  metadata: UserscriptMetadata;
  settings: UserscriptSettings;
  versionId: string;
  installUrl: string;
  isEdited: boolean;
  problem?: string;
}

export interface OldVersion {
  id: string;
  userscriptId: string;
  code: string;
  version: string;
  origin: 'install' | 'update' | 'edit' | 'import';
  assets: { url: string; mimeType: string; digest: string }[];
  createdAt: number;
}

export interface OldSkill extends OldItem {
  name: string;
  source: OldSource;
  revisionId: string;
  isDraft?: boolean;
  draftId?: string;
  agentDrafts?: Record<string, string>;
  deliveredId?: string;
  hasHadHost?: boolean;
  listing: SkillRow['listing'];
  values: ConfigValues;
  secrets: ConfigValues;
}

export interface OldLink {
  skillId: string;
  revisionId: string;
  state: 'draft' | 'published' | 'archived';
  source: OldSource;
  createdAt: number;
}

/** The key is the JSON of the caller's id, the kind, and then a skill's id, a host, or a skill's name and its source's id. */
export interface OldApproval {
  key: string;
  callerId: string;
  skillId?: string;
  revisionId?: string;
  capabilities: string[];
}

export type OldTrash = { id: string; removedAt: number } & (
  | { kind: 'skill'; row: OldSkill; offers?: OldApproval[] }
  | { kind: 'userscript'; row: OldUserscript }
);

export interface OldSettings {
  agents?: {
    agents: { id: string; name: string; scopes: Scope[]; spaces: string[]; createdAt: number; key: SigningKey }[];
    firstPort?: number;
    lastRevokedAt?: number;
  };
  spaces?: Omit<SpaceRow, 'id'>[];
  runLog?: (Omit<RunRecord, 'caller' | 'owner'> & { caller: OldSource; skillId: string; skillName: string })[];
  lastUpdateCheck?: number;
}
