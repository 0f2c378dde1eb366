import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ScriptEvent } from '../../core/protocol/document.ts';
import type { Launch } from '../../core/userscript/launch.ts';
import type { LocalEvent } from '../bridge.ts';
import type { Cancel, Channel, Input, Outcome } from './channel.ts';
import { table } from './natives.ts';
import { promise } from './promise.ts';

export type AnyEvent = ScriptEvent | LocalEvent;

/** A script's way to the gate, as the facades in gm/ see it. */
export interface ScriptLink {
  call<Name extends keyof ScriptApis>(name: Name, input: Input<Name>, outcome: Outcome<Name>): Cancel;
  /** A call whose result goes straight to the script. */
  request<Name extends keyof ScriptApis>(name: Name, input: Input<Name>): Promise<unknown>;
  /** Each type of event has one listener. */
  on<Type extends AnyEvent['type']>(type: Type, listener: (event: Extract<AnyEvent, { type: Type }>) => void): void;
  notify(event: AnyEvent): void;
}

/** One userscript in this document. */
export interface Script extends ScriptLink {
  launch: Launch;
  channel: Channel;
}

export function createScript(launch: Launch, channel: Channel): Script {
  const { token } = launch.announcement;
  return { launch, channel, ...createLink((name, input, outcome) => channel.call(token, name, input, outcome)) };
}

export function createLink(send: ScriptLink['call']): ScriptLink {
  const listeners = table<(event: never) => void>();
  const call: ScriptLink['call'] = (name, input, outcome) => {
    if (name !== 'values.write') listeners.flush?.({ type: 'flush', isLeaving: false } as never);
    return send(name, input, outcome);
  };
  return {
    call,
    request: (name, input) => promise((onValue, onError) => call(name, input, { onValue, onError })),
    on(type, listener): void {
      listeners[type] = listener;
    },
    notify: (event) => listeners[event.type]?.(event as never),
  };
}
