import { type ReactNode, useState } from 'react';

interface SwitchProps {
  label: string;
  isOn: boolean;
  /** May give a promise of whether the change was stored. */
  onChange(isOn: boolean): unknown;
}

/** Moves at once, and stays there until `isOn` catches up or the change fails. */
export function Switch({ label, isOn, onChange }: SwitchProps): ReactNode {
  const [pending, setPending] = useState<boolean>();
  if (pending === isOn) setPending(undefined);
  const shown = pending ?? isOn;

  async function change(next: boolean): Promise<void> {
    setPending(next);
    if ((await onChange(next)) === false) setPending(undefined);
  }

  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      aria-checked={shown}
      checked={shown}
      onChange={({ target }) => change(target.checked)}
    />
  );
}

export function LabelledSwitch(props: SwitchProps): ReactNode {
  return (
    <div className="actions unwrapped">
      <Switch {...props} />
      <span aria-hidden>{props.label}</span>
    </div>
  );
}
