import { type ReactNode, useSyncExternalStore } from 'react';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { Brand } from '../shared/brand.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { NewScriptScreen, ScriptScreen } from './script/script-screen.tsx';
import { ScriptsScreen } from './scripts/scripts-screen.tsx';
import { SettingsScreen } from './settings/settings-screen.tsx';
import { SkillsScreen } from './skills/skills-screen.tsx';
import { TrashScreen } from './trash-screen.tsx';
import './options.css';

const sections = [
  { name: 'scripts', title: t('navScripts'), Screen: ScriptsScreen },
  { name: 'skills', title: t('navSkills'), Screen: SkillsScreen },
  { name: 'trash', title: t('navTrash'), Screen: TrashScreen },
  { name: 'settings', title: t('navSettings'), Screen: SettingsScreen },
] as const;

function subscribeToHash(onChange: () => void): () => void {
  window.addEventListener('hashchange', onChange);
  return () => window.removeEventListener('hashchange', onChange);
}

function OptionsPage(): ReactNode {
  const [path = '', query] = useSyncExternalStore(subscribeToHash, () => location.hash).split('?');
  const [, name, id, tab] = path.split('/');
  const current = sections.find((section) => section.name === name) ?? sections[0];

  function screen(): ReactNode {
    if (current.name !== 'scripts' || !id) return <current.Screen />;
    return id === 'new' ? (
      <NewScriptScreen match={new URLSearchParams(query).get('match')} />
    ) : (
      <ScriptScreen key={id} id={id} tab={tab} />
    );
  }

  return (
    <>
      <title>{`${current.title} · Skillmonkey`}</title>
      <Brand>
        <nav>
          {sections.map((section) => (
            <a key={section.name} href={`#/${section.name}`} aria-current={section === current ? 'page' : undefined}>
              {section.title}
            </a>
          ))}
        </nav>
      </Brand>
      <main>
        <AllowUserScripts />
        {screen()}
      </main>
    </>
  );
}

mount(<OptionsPage />);
