import type { Question } from '../../../core/approval.ts';
import { HostError } from '../../../core/errors.ts';
import type { SkillScript, Source } from '../../../core/skill/model.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { ApprovalRow, SkillRow } from '../../store/database.ts';
import type { Caller } from '../caller.ts';
import type { Prompts } from './prompts.ts';

/** A grant never has a space in it. */
const secretsCapability = 'secret config';

/** The trust rules that need the user's word. Each method returns if the action is allowed, and throws if not. */
export class Approvals {
  readonly #store: ApprovalStore;
  readonly #prompts: Prompts;

  constructor(store: ApprovalStore, prompts: Prompts) {
    this.#store = store;
    this.#prompts = prompts;
  }

  async requireRun(caller: Caller, skill: SkillRow, { grants }: SkillScript): Promise<void> {
    const usesSecrets = Object.keys(skill.secrets).length > 0;
    const needed = usesSecrets ? [...grants, secretsCapability] : grants;
    if (needed.length === 0) return;

    const key = JSON.stringify([caller.id, 'run', skill.id]);
    const stored = await this.#store.get(key);
    // A revision that the user has not seen is news to every caller but the one that installed it.
    const isCurrent = stored?.revisionId === skill.revisionId || skill.source.id === caller.id;
    const held = stored && isCurrent ? stored.capabilities : [];
    if (needed.every((capability) => held.includes(capability))) return;

    await this.#ask(
      caller,
      { kind: 'run', caller: caller.name, skill: skill.name, grants, usesSecrets },
      `run the skill "${skill.name}"`,
      { key, skillId: skill.id, revisionId: skill.revisionId, capabilities: [...new Set([...held, ...needed])] },
    );
  }

  async requireTakeover(caller: Caller, kind: 'replace' | 'remove', skill: string, owner: Source): Promise<void> {
    const key = JSON.stringify([caller.id, kind, skill, owner.id]);
    if (await this.#store.get(key)) return;
    const question = { kind, caller: caller.name, skill, owner: owner.name };
    await this.#ask(caller, question, `${kind} the skill "${skill}", which came from "${owner.name}"`, {
      key,
      capabilities: [],
    });
  }

  /** Reading a host's cookies is approved apart from sending it requests, which shows the script less. */
  async requireHost(caller: Caller, question: Extract<Question, { host: string }>): Promise<void> {
    const { kind, host } = question;
    const key = JSON.stringify([caller.id, kind === 'cookies' ? kind : 'connect', host]);
    if (caller.mayConnect(host) || (await this.#store.get(key))) return;
    await this.#ask(caller, question, `reach ${host}, which no @connect names`, { key, capabilities: [] });
  }

  async #ask(
    caller: Caller,
    question: Question,
    action: string,
    approval: Omit<ApprovalRow, 'callerId'>,
  ): Promise<void> {
    const answer = await this.#prompts.ask(caller.id, question, caller.signal);
    caller.signal.throwIfAborted();
    if (answer === 'deny') throw new HostError('denied', `The user denied "${caller.name}" approval to ${action}.`);
    if (answer === 'always') await this.#store.put({ ...approval, callerId: caller.id });
  }
}
