import type { Question } from '../../../core/approval.ts';
import { HostError } from '../../../core/errors.ts';
import type { SkillScript, Source } from '../../../core/skill/model.ts';
import { announce } from '../../platform/announce.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { ApprovalRow } from '../../store/database.ts';
import type { Caller } from '../caller.ts';
import type { LoadedSkill } from '../skills/catalogue.ts';
import { secretsCapability, toKey } from './keys.ts';
import type { Prompts } from './prompts.ts';

type HostRequest = { host: string } & ({ kind: 'connect' | 'cookies' } | { kind: 'download'; skill: string });

/** The trust rules that need the user's word. Each method returns if the action is allowed, and throws if not. */
export class Approvals {
  readonly #store: ApprovalStore;
  readonly #prompts: Prompts;

  constructor(store: ApprovalStore, prompts: Prompts) {
    this.#store = store;
    this.#prompts = prompts;
  }

  async requireRun(caller: Caller, { skill, revision, author }: LoadedSkill, { grants }: SkillScript): Promise<void> {
    const usesSecrets = Object.keys(skill.secrets).length > 0;
    const needed = usesSecrets ? [...grants, secretsCapability] : grants;
    if (needed.length === 0) return;

    const { source } = caller;
    const key = toKey(source.id, 'run', skill.id);
    const stored = await this.#store.get(key);
    // A revision that the user has not seen is news to every caller but the one that brought it.
    const isCurrent = stored?.revisionId === revision.id || author.id === source.id;
    const held = stored && isCurrent ? stored.capabilities : [];
    if (needed.every((capability) => held.includes(capability))) return;

    await this.#ask(
      caller,
      { kind: 'run', caller: source, skill: skill.name, grants, usesSecrets },
      `run the skill "${skill.name}"`,
      { key, skillId: skill.id, revisionId: revision.id, capabilities: [...new Set([...held, ...needed])] },
    );
  }

  async requireTakeover(caller: Caller, kind: 'replace' | 'remove', skill: string, owner: Source): Promise<void> {
    const key = toKey(caller.source.id, kind, skill, owner.id);
    if (await this.#store.get(key)) return;
    const action = `${kind} the skill "${skill}", which came from "${owner.name}"`;
    await this.#ask(caller, { kind, caller: caller.source, skill, owner }, action, { key, capabilities: [] });
  }

  /** Reading a host's cookies is approved apart from sending it requests, which shows the script less. */
  async requireHost(caller: Caller, request: HostRequest): Promise<void> {
    const { kind, host } = request;
    const key = toKey(caller.source.id, kind === 'cookies' ? kind : 'connect', host);
    if (caller.mayConnect(host) || (await this.#store.get(key))) return;
    const action = `reach ${host}, which no @connect names`;
    await this.#ask(caller, { ...request, caller: caller.source }, action, { key, capabilities: [] });
  }

  async #ask(
    { source, signal }: Caller,
    question: Question,
    action: string,
    approval: Omit<ApprovalRow, 'callerId'>,
  ): Promise<void> {
    const answer = await this.#prompts.ask(source.id, question, signal);
    signal.throwIfAborted();
    if (answer === 'deny') throw new HostError('denied', `The user denied "${source.name}" approval to ${action}.`);
    if (answer === 'once') return;
    await this.#store.put({ ...approval, callerId: source.id });
    announce('approvals');
  }
}
