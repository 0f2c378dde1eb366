import type { Answer, Question, ToolPrompt } from '../../../core/approval.ts';
import { HostError } from '../../../core/errors.ts';
import { isValueGrant } from '../../../core/grants.ts';
import type { SkillScript, Source } from '../../../core/skill/model.ts';
import { announce } from '../../platform/announce.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { ApprovalRow, SkillRow } from '../../store/database.ts';
import { type Caller, mayConnect, type RunIdentity } from '../caller.ts';
import type { LoadedSkill } from '../skills/catalogue.ts';
import { capability, type Subject, toKey } from './keys.ts';
import type { Prompts } from './prompts.ts';

type HostRequest = { host: string } & ({ kind: 'connect' | 'cookies' } | { kind: 'download'; skill: string });

/** An approval that is needed, and for a skill's, the revision that needs it. */
interface Need {
  subject: Subject;
  capabilities: string[];
  loaded?: LoadedSkill;
}

/** The trust rules that need the user's word. Each method returns if the action is allowed, and throws if not. */
export class Approvals {
  readonly #store: ApprovalStore;
  readonly #prompts: Prompts;
  readonly #onHostApproved: (skillId: string) => Promise<void>;

  constructor(store: ApprovalStore, prompts: Prompts, onHostApproved: (skillId: string) => Promise<void>) {
    this.#store = store;
    this.#prompts = prompts;
    this.#onHostApproved = onHostApproved;
  }

  /** One prompt covers the script's grants, the skill's secrets and the hosts of its `@connect`. */
  async requireRun(caller: Caller, loaded: LoadedSkill, script: SkillScript): Promise<void> {
    const { needs, ...facts } = needsOfRun(loaded, script);
    if (needs.length === 0) return;
    const { name } = loaded.skill;
    await this.#require(
      caller,
      needs,
      { ...partiesOf(caller), kind: 'run', skill: name, ...facts },
      `run the skill "${name}"`,
    );
  }

  async wouldAskToRun(source: Source, loaded: LoadedSkill, script: SkillScript): Promise<boolean> {
    const { needs } = needsOfRun(loaded, script);
    return (await Promise.all(needs.map((need) => this.#findLack(source, need)))).some(Boolean);
  }

  requirePublish(
    caller: Caller,
    { name, source, isDraft, revisionId: currentId }: SkillRow,
    revisionId: string,
  ): Promise<void> {
    const question: Question = {
      ...partiesOf(caller),
      kind: 'publish',
      skill: name,
      revisionId,
      baseId: isDraft ? undefined : currentId,
      owner: source.id === caller.source.id ? undefined : source,
    };
    const need: Need = { subject: ['publish', name, source.id], capabilities: [] };
    return this.#require(caller, [need], question, `publish the skill "${name}", so the revision stays a draft`);
  }

  requireTakeover(caller: Caller, kind: 'replace' | 'remove', skill: string, owner: Source): Promise<void> {
    const loaded = runOf(caller)?.code.skill;
    const need: Need = {
      subject: [kind, skill, owner.id, ...(loaded ? [loaded.skill.id] : [])],
      capabilities: [],
      loaded,
    };
    const action = `${kind} the skill "${skill}", which came from "${owner.name}"`;
    return this.#require(caller, [need], { ...partiesOf(caller), kind, skill, owner }, action);
  }

  /** Reading a host's cookies is approved apart from sending it requests, which shows the script less. */
  async requireHost(caller: Caller, request: HostRequest): Promise<void> {
    const { kind, host } = request;
    if (mayConnect(caller, host)) return;
    const loaded = runOf(caller)?.code.skill;
    if (!loaded) {
      const need: Need = { subject: [kind === 'cookies' ? kind : 'connect', host], capabilities: [] };
      return this.#require(
        caller,
        [need],
        { ...partiesOf(caller), ...request },
        `reach ${host}, which no @connect names`,
      );
    }

    const hasCookies = runOf(caller)?.grants.has('GM_xmlhttpRequest') === true;
    const { id, name } = loaded.skill;
    const need: Need = { subject: ['connect', host, id], capabilities: hasCookies ? [capability.cookies] : [], loaded };
    const question = { kind: 'request', caller: caller.source, skill: name, host, hasCookies } as const;
    // Its values were free until now, and this caller need not be asked for them at its next call.
    const free = keepsOnlyItsOwnData(loaded) ? loaded.revision.manifest.scripts.flatMap(({ grants }) => grants) : [];
    const needs: Need[] = free.length > 0 ? [need, { subject: ['run', id], capabilities: free, loaded }] : [need];
    await this.#require(caller, needs, question, `let the skill "${name}" reach ${host}`);
  }

  /** For the downloads of one install, which asks about each host once. */
  admitDownloads(caller: Caller, skill: string): (url: URL) => Promise<void> {
    const asked = new Map<string, Promise<void>>();
    return ({ hostname: host }) => {
      const approval = asked.get(host) ?? this.requireHost(caller, { kind: 'download', skill, host });
      asked.set(host, approval);
      return approval;
    };
  }

  /** Asked each time, and never remembered. */
  askForTool(
    caller: Caller,
    tool: Extract<Question, { kind: 'tool' }>['tool'],
    prompt: ToolPrompt,
    onPreview: () => void,
  ): Promise<Answer> {
    const skill = runOf(caller)?.code.owner.name ?? '';
    return this.#ask(
      caller,
      { kind: 'tool', nonce: crypto.randomUUID(), caller: caller.source, skill, tool, prompt },
      onPreview,
    );
  }

  /** After a refusal, a run's other prompts go, and no new one comes. */
  async #ask(caller: Caller, question: Question, onPreview?: () => void): Promise<Answer> {
    const [{ source, signal: own }, run] = [caller, runOf(caller)];
    const signal = run ? AbortSignal.any([own, run.answers.refusal.signal]) : own;
    const asking = signal.aborted
      ? Promise.resolve<Answer>('deny')
      : this.#prompts.ask(source.id, question, signal, onPreview);
    const answer = await (run?.whileAsking(asking) ?? asking);
    own.throwIfAborted();
    if (answer === 'deny') run?.answers.refusal.abort();
    return answer;
  }

  async #require(caller: Caller, needs: Need[], question: Question, action: string): Promise<void> {
    const [{ source }, run] = [caller, runOf(caller)];
    const lacking = (await Promise.all(needs.map((need) => this.#findLack(source, need)))).filter(
      (row) => row !== undefined,
    );
    // "Allow once" lasts for the run that asked.
    const onceKey = lacking.length > 0 && JSON.stringify(lacking);
    if (!onceKey || run?.answers.allowed.has(onceKey)) return;

    const answer = await this.#ask(caller, question);
    const asker = source.kind === 'user' ? '' : ` "${source.name}"`;
    if (answer === 'deny') throw new HostError('denied', `The user denied${asker} approval to ${action}.`);

    const reaching = needs.find(({ subject: [kind] }) => kind === 'connect')?.loaded?.skill;
    if (reaching && !reaching.hasHadHost) await this.#onHostApproved(reaching.id);
    if (answer !== 'always') run?.answers.allowed.add(onceKey);
    else {
      await this.#store.put(...lacking);
      announce('approvals');
    }
  }

  /** The approval as it would have to be, unless it is so already. */
  async #findLack({ id: callerId }: Source, { subject, capabilities, loaded }: Need): Promise<ApprovalRow | undefined> {
    const key = toKey(callerId, ...subject);
    const stored = await this.#store.get(key);
    // A revision that the user has not seen is news to every caller but the one that brought it.
    const isCurrent = !loaded || stored?.revisionId === loaded.revision.id || loaded.author.id === callerId;
    const held = stored && isCurrent ? stored.capabilities : undefined;
    if (held && capabilities.every((one) => held.includes(one))) return undefined;
    const all = [...new Set([...(held ?? []), ...capabilities])];
    return { key, callerId, skillId: loaded?.skill.id, revisionId: loaded?.revision.id, capabilities: all };
  }
}

function needsOfRun(
  loaded: LoadedSkill,
  script: SkillScript,
): { needs: Need[]; grants: string[]; usesSecrets: boolean; hosts: string[]; hasCookies: boolean } {
  const { skill } = loaded;
  const { connects: hosts = [] } = script;
  const usesSecrets = Object.keys(skill.secrets).length > 0;
  const grants = script.grants.length > 0 && hosts.length === 0 && keepsOnlyItsOwnData(loaded) ? [] : script.grants;
  const own = usesSecrets ? [...grants, capability.secrets] : grants;

  const hasCookies = grants.includes('GM_xmlhttpRequest');
  const reach = [capability.subdomains, ...(hasCookies ? [capability.cookies] : [])];
  const needs = hosts.map((host): Need => ({ subject: ['connect', host, skill.id], capabilities: reach, loaded }));
  if (own.length > 0) needs.push({ subject: ['run', skill.id], capabilities: own, loaded });
  return { needs, grants, usesSecrets, hosts, hasCookies };
}

const runOf = (caller: Caller): RunIdentity | undefined => (caller.kind === 'run' ? caller : undefined);

function partiesOf(caller: Caller): { caller: Source; through?: string } {
  return { caller: caller.source, through: runOf(caller)?.code.owner.name };
}

/** Then nothing can be in its stored values that a caller could not have put there itself. */
function keepsOnlyItsOwnData({ skill, revision }: LoadedSkill): boolean {
  const hasOtherGrant = revision.manifest.scripts.some(({ grants }) => !grants.every(isValueGrant));
  return !hasOtherGrant && !skill.hasHadHost && Object.keys(skill.secrets).length === 0;
}
