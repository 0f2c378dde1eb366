import type { ReactNode } from 'react';

interface TickProps {
  isTicked: boolean;
  onChange(isTicked: boolean): void;
  className?: string;
  children: ReactNode;
}

/** A checkbox with its label. */
export function Tick({ isTicked, onChange, className = '', children }: TickProps): ReactNode {
  return (
    <label className={`tick ${className}`}>
      <input type="checkbox" checked={isTicked} onChange={({ target }) => onChange(target.checked)} /> {children}
    </label>
  );
}
