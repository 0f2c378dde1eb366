import { coversHost } from '../../../core/connect.ts';
import { isSkillGrant } from '../../../core/grants.ts';
import type { LogLine } from '../../../core/log.ts';
import { openSession, type Session } from '../../../core/rpc/session.ts';
import type { SkillScript } from '../../../core/skill/model.ts';
import type { Caller, RunOrigin, StandingCaller } from '../caller.ts';
import type { RunLink } from '../runs/runs.ts';
import type { ToolRun } from '../tools/tool-run.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';

interface ServedRun {
  parent: Caller;
  loaded: LoadedSkill;
  script: SkillScript;
  tool?: ToolRun;
  log(line: LogLine): void;
}

export function depthBelow({ run }: Caller): number {
  return run ? run.depth + 1 : 0;
}

/** Makes a run a caller of the gate. It has its script's grants and hosts, and none of those of whoever called it. */
export function serveRun(
  { gate, documents }: SkillDeps,
  link: RunLink,
  { parent, loaded, script, tool, log }: ServedRun,
): Session {
  let openPrompts = 0;
  const run: RunOrigin = {
    loaded,
    tool,
    hasCookies: script.grants.includes('GM_xmlhttpRequest'),
    depth: depthBelow(parent),
    answers: parent.run?.answers ?? { allowed: new Set(), refusal: new AbortController() },
    async whileAsking<T>(answer: Promise<T>): Promise<T> {
      if (++openPrompts === 1) link.setAsking(true);
      try {
        return await (parent.run?.whileAsking(answer) ?? answer);
      } finally {
        if (--openPrompts === 0) link.setAsking(false);
      }
    },
  };

  return openSession(link.send, ({ signal: lifetime, send }) => {
    const address = { tabId: -1, documentId: crypto.randomUUID(), token: loaded.skill.id };
    documents.connect(address.documentId, ({ event }) => send({ type: 'event', event }), lifetime);
    const caller: StandingCaller = {
      source: parent.source,
      maySee: parent.maySee,
      grants: new Set(script.grants.filter(isSkillGrant)),
      // These were approved before the run began.
      mayConnect: (hostname) => coversHost(script.connects ?? [], hostname),
      pageUrl: '',
      ...{ run, address, lifetime, log },
    };
    return ({ name, input }, { signal, progress }) => gate(name, input, { caller: { ...caller, signal, progress } });
  });
}
