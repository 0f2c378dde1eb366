import type { ListedApproval } from '../../../core/api/skill-page-apis.ts';
import type { Source } from '../../../core/skill/model.ts';
import { namedSource, theUser } from '../../../core/skill/source.ts';
import { spaceIdPrefix, spaceSource } from '../../../core/skill/space.ts';
import { announce } from '../../platform/announce.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { ClientStore } from '../../store/client-store.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import { clientSource } from '../clients/keys.ts';
import { siteIdPrefix } from '../sites/offers.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { capability, subjectOf } from './keys.ts';

export interface ApprovalDeps {
  approvalStore: ApprovalStore;
  clientStore: ClientStore;
  skills: SkillDeps;
  userscripts: { store: UserscriptStore };
}

export async function listApprovals(deps: ApprovalDeps, skillId?: string): Promise<ListedApproval[]> {
  const [approvals, skills, userscripts, { clients }] = await Promise.all([
    deps.approvalStore.list(skillId),
    skillId ? Promise.all([deps.skills.store.get(skillId)]) : deps.skills.store.list(),
    deps.userscripts.store.list(),
    deps.clientStore.get(),
  ]);
  const skillNames = new Map(skills.map(({ id, name }) => [id, name]));
  const userscriptNames = new Map(userscripts.map(({ id, metadata }) => [id, metadata.name]));

  function toCaller(id: string): Source {
    if (id.startsWith(siteIdPrefix)) return namedSource('site', id.slice(siteIdPrefix.length));
    if (id.startsWith(spaceIdPrefix)) return spaceSource(id.slice(spaceIdPrefix.length));
    const client = clients.find((other) => other.id === id);
    if (client) return clientSource(client);
    return id === theUser.id ? theUser : { kind: 'userscript', id, name: userscriptNames.get(id) ?? id };
  }

  return approvals.map(({ key, callerId, skillId: ownSkillId = '', capabilities }) => {
    const [kind, subject] = subjectOf(key);
    return {
      key,
      kind,
      caller: toCaller(callerId),
      skillName: kind === 'replace' || kind === 'remove' || kind === 'publish' ? subject : skillNames.get(ownSkillId),
      host: kind === 'connect' || kind === 'cookies' ? subject : undefined,
      through: kind === 'run' || kind === 'offer' ? undefined : skillNames.get(ownSkillId),
      grants: capabilities.filter((one) => !one.includes(' ')),
      usesSecrets: capabilities.includes(capability.secrets),
      hasCookies: capabilities.includes(capability.cookies),
    };
  });
}

/** Acts at once: what runs under the approval is stopped, and no Worker that ran under it is used again. */
export async function revokeApproval({ approvalStore, skills }: ApprovalDeps, key: string): Promise<void> {
  const approval = await approvalStore.get(key);
  if (!approval) return;
  const { callerId, skillId } = approval;
  // A site that is offered the skill again starts afresh.
  const related = subjectOf(key)[0] === 'offer' ? await approvalStore.list(skillId) : [approval];
  await approvalStore.delete(related.filter((other) => other.callerId === callerId).map((other) => other.key));

  if (skillId) {
    await skills.store.update([skillId], ({ generation }) => ({ generation: generation + 1 }));
    skills.changed();
    skills.runLog.stop((run) => run.skillId === skillId && run.caller.id === callerId);
  }
  announce('approvals');
}
