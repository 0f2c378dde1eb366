import { lazy, type ReactNode, Suspense } from 'react';
import type { Param, SkillManifest, SkillScript } from '../../core/skill/model.ts';
import { t } from '../shared/messages.ts';
import { TitledList } from '../shared/text-list.tsx';
import { ToolIcon } from '../shared/tool-icon.tsx';
import { describePowers } from './powers.ts';
import './skill.css';

const Markdown = lazy(() => import('./markdown.tsx'));

export function Powers({ manifest }: { manifest: SkillManifest }): ReactNode {
  const base = t(manifest.scripts.length > 0 ? 'skillComputes' : 'skillRunsNothing');
  return (
    <section className="card">
      <TitledList title={t('skillMay')} items={[base, ...describePowers(manifest)]} />
    </section>
  );
}

interface SkillTextProps {
  manifest: SkillManifest;
  /** What to show beside a script's name. */
  actionFor?(script: SkillScript): ReactNode;
}

/** The instructions, and the scripts with their parameters. */
export function SkillText({ manifest: { prompt, scripts }, actionFor }: SkillTextProps): ReactNode {
  return (
    <>
      {prompt && (
        <>
          <h2>{t('instructions')}</h2>
          <Suspense>
            <Markdown text={prompt} />
          </Suspense>
        </>
      )}
      {scripts.length > 0 && <h2>{t('skillScripts')}</h2>}
      {scripts.map((script) => (
        <section key={script.name} className="card">
          <div className="heading">
            <h3 className="actions">
              {script.tool && <ToolIcon {...script.tool} />} {script.tool?.displayName} <code>{script.name}</code>
              {script.tool?.requireApproval && (
                <span className="badge warning">{t(script.tool.autoApprove ? 'toolMayAutoApprove' : 'toolAsks')}</span>
              )}
              {script.tool?.scriptEditorOnly && <span className="badge">{t('toolEditorOnly')}</span>}
            </h3>
            {actionFor?.(script)}
          </div>
          {script.description && <p>{script.description}</p>}
          {script.params.length > 0 && (
            <ul>
              {script.params.map((param) => (
                <li key={param.name}>
                  <code>{param.name}</code> <span className="muted">{describeParam(param)}</span> {param.description}
                </li>
              ))}
            </ul>
          )}
        </section>
      ))}
    </>
  );
}

function describeParam({ type, values, required }: Param): string {
  return `(${[values?.join(' | ') ?? type, ...(required ? [t('configRequired')] : [])].join(', ')})`;
}
