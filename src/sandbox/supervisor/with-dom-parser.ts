import domParser from 'bundle:sandbox/worker/dom-parser';
import type { Program } from '../../core/protocol/supervisor.ts';

/** Workers have no DOMParser. Ours is a library that goes only to programs that name it. */
export function withDomParser(program: Program): Program {
  const isNeeded = [program.script, ...program.libraries].some(({ code }) =>
    /\b(DOMParser|XMLSerializer)\b/.test(code),
  );
  return isNeeded
    ? { ...program, libraries: [{ name: 'dom-parser', code: domParser }, ...program.libraries] }
    : program;
}
