import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import './theme.css';
import './controls.css';

export function mount(page: ReactNode): void {
  createRoot(document.getElementById('root') as HTMLElement).render(page);
}
