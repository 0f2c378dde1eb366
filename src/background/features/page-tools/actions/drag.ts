import { HostError } from '../../../../core/errors.ts';
import { isRef, type Locator, type Step } from '../../../../core/page/step.ts';
import type { Point } from '../../../../core/protocol/driver.ts';
import { aimAt } from '../pointer.ts';
import { type Done, fail, findElement, pointAt, type StepContext } from '../step-context.ts';

const pastMiddlePx = 3;

function destinationOf({ value }: Step): Locator | Point {
  if (typeof value === 'object' && !Array.isArray(value)) return value;
  const text = String(value ?? '').trim();
  const [, x, y] = /^(-?\d+)\s*,\s*(-?\d+)$/.exec(text) ?? [];
  if (x && y) return { x: Number(x), y: Number(y) };
  return isRef(text)
    ? { ref: text }
    : text
      ? { name: text }
      : fail('Give as its value the ref or target to drop on, or pixels as "dx,dy".');
}

export async function drag(context: StepContext): Promise<Done> {
  const { turn, settled } = context;
  const wanted = destinationOf(context.step);
  const to = 'x' in wanted ? wanted : await findElement(context, 'uncovered', wanted);
  const element = await findElement(context);

  await settled(async () => {
    const isNative = element.facts.isDraggable && 'ref' in to;
    if (isNative && to.frame.documentId !== element.frame.documentId) fail('It can be dropped only in its own frame.');
    if (isNative) return element.frame.call('dragAndDrop', element.ref, to.ref);
    const [pointer, found] = await pointAt(turn, element);
    await pointer.drag(found, async (start) => {
      if ('x' in to) return { x: start.x + to.x, y: start.y + to.y };
      const aimed = await aimAt(to, true);
      if ('problem' in aimed)
        throw new HostError('page_error', `The place to drop it cannot be reached. ${aimed.problem}`);
      const { x, y } = pointer.isTrusted ? aimed.inTab : aimed.own;
      // A sortable list makes room only once the middle of an item has been passed.
      return { x: x + Math.sign(x - start.x) * pastMiddlePx, y: y + Math.sign(y - start.y) * pastMiddlePx };
    });
  });
  return { facts: element.facts, value: 'facts' in to ? to.facts.target : undefined };
}
