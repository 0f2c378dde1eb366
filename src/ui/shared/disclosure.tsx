import { type ReactNode, useState } from 'react';

/** Renders its content only while it is open, so that a long list of them costs little. */
export function Disclosure({
  summary,
  startsOpen = false,
  children,
}: {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
