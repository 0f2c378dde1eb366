import type { ReactNode } from 'react';

export function Brand({ children }: { children?: ReactNode }): ReactNode {
  return (
    <header className="bar">
      <span className="brand">
        <img src="/icons/icon.svg" alt="" width={28} height={28} />
        Skillmonkey
      </span>
      {children}
    </header>
  );
}
