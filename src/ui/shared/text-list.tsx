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

/** A list under a heading, or nothing if it is empty. */
export function TitledList({
  title,
  items,
  className,
}: {
  title: string;
  items: string[];
  className?: string;
}): ReactNode {
  return (
    items.length > 0 && (
      <>
        <h2>{title}</h2>
        <TextList className={className} items={items} />
      </>
    )
  );
}
