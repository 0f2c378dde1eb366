import type { ReactNode } from 'react';

interface TabsProps {
  label: string;
  /** The address below which each tab has its name. */
  base: string;
  tabs: readonly { name: string; title: string }[];
  current: string;
}

export function Tabs({ label, base, tabs, current }: TabsProps): ReactNode {
  return (
    <nav aria-label={label}>
      {tabs.map(({ name, title }) => (
        <a key={name} href={`${base}/${name}`} aria-current={name === current ? 'page' : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
