import { HostError } from '../../../../core/errors.ts';
import { excerpt } from '../../../../core/lines.ts';
import { selectAll, typeInEditor } from '../keyboard.ts';
import {
  clickOn,
  type Done,
  type Element,
  fail,
  findElement,
  findTypingField,
  type StepContext,
  textOf,
  typeInto,
} from '../step-context.ts';
import { choose } from './select.ts';

export async function fill(context: StepContext): Promise<Done> {
  const text = textOf(context.step);
  const element = await findElement(context);
  const { frame, ref, facts } = element;
  if (facts.isReadOnly) throw new HostError('page_error', 'It is read-only. A click may open its picker.');
  if (facts.kind === 'select') await choose(context, element);
  else if (facts.kind === 'checkable') await setChecked(context, element);
  else if (facts.kind === 'set') await context.settled(() => frame.call('setValue', ref, text));
  else if (facts.kind === 'typed') await typeInto(context, element, text);
  else if (facts.kind === 'editor') await typeInto(context, element, text, typeInEditor);
  else if (facts.kind === 'covered editor') await fillCovered(context, element, text);
  else
    fail(
      facts.kind === 'file'
        ? 'It is a file field. Use upload.'
        : 'It is not a field. For a dropdown use select, and for a slider press or drag.',
    );
  return { facts };
}

async function fillCovered(context: StepContext, element: Element, text: string): Promise<void> {
  const { turn, settled } = context;
  await clickOn(context, element);
  const field = await findTypingField(turn, element.frame);
  if (!field) throw new HostError('page_error', 'It takes no typing.');
  await settled(() => selectAll(turn, field.frame));
  await settled(() => typeInEditor(turn, field, text));
}

export async function check(context: StepContext): Promise<Done> {
  const element = await findElement(context);
  if (element.facts.kind !== 'checkable') fail('It is no checkbox, radio button or switch. Use click.');
  await setChecked(context, element);
  return { facts: element.facts };
}

async function setChecked(context: StepContext, element: Element): Promise<void> {
  const text = textOf(context.step).toLowerCase() || 'true';
  if (text !== 'true' && text !== 'false') fail(`It takes true or false, not "${excerpt(text)}".`);
  const isWanted = text === 'true';
  if (element.facts.isChecked === isWanted) return;
  await clickOn(context, element);
  // It may have sent its form.
  const isChecked = await element.frame.call('isChecked', element.ref).catch(() => undefined);
  if (isChecked === !isWanted)
    throw new HostError('page_error', `It was clicked, but is still ${isWanted ? 'not ' : ''}checked.`);
}
