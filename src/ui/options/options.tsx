import { type ReactNode, useSyncExternalStore } from 'react';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { Brand } from '../shared/brand.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { ScriptsScreen } from './scripts-screen.tsx';
import { SkillsScreen } from './skills-screen.tsx';
import './options.css';

const routes = [
  { hash: '#/scripts', title: t('navScripts'), Screen: ScriptsScreen },
  { hash: '#/skills', title: t('navSkills'), Screen: SkillsScreen },
] as const;

function subscribeToHash(onChange: () => void): () => void {
  window.addEventListener('hashchange', onChange);
  return () => window.removeEventListener('hashchange', onChange);
}

function OptionsPage(): ReactNode {
  const hash = useSyncExternalStore(subscribeToHash, () => location.hash);
  const current = routes.find((route) => hash.startsWith(route.hash)) ?? routes[0];
  return (
    <>
      <title>{`${current.title} · Skillmonkey`}</title>
      <Brand>
        <nav>
          {routes.map((route) => (
            <a key={route.hash} href={route.hash} aria-current={route === current ? 'page' : undefined}>
              {route.title}
            </a>
          ))}
        </nav>
      </Brand>
      <main>
        <AllowUserScripts />
        <current.Screen />
      </main>
    </>
  );
}

mount(<OptionsPage />);
