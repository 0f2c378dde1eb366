import type { ReactNode } from 'react';

export function TextList({ items, className }: { items: readonly string[]; className?: string }): ReactNode {
  return (
    <ul className={className}>
      {[...new Set(items)].map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
