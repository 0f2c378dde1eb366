import { type ReactNode, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { pages } from '../../core/pages.ts';
import { compareSkillVersions } from '../../core/skill/version.ts';
import { call } from '../shared/background.ts';
import { Disclosure } from '../shared/disclosure.tsx';
import { ErrorNotice } from '../shared/feedback.tsx';
import { doneWording, type InstallKind, replacementKind } from '../shared/install-kind.ts';
import { t } from '../shared/messages.ts';
import { LookAgain, UpdateOver, useIsUpdateOver } from '../shared/outdated-review.tsx';
import { describeSource } from '../shared/source-text.ts';
import { TitledList } from '../shared/text-list.tsx';
import { useAction } from '../shared/use-action.ts';
import type { Candidate, Candidates } from './candidates.ts';
import { hasSameFiles, KeepChoice, keepsByDefault } from './keep-choice.tsx';
import { PackageDetails } from './package-details.tsx';
import { describePowers } from './powers.ts';

const nameOf = ({ preview }: Candidate): string => preview.manifest.name;

function kindOf(candidate: Candidate): InstallKind {
  const { manifest, installed } = candidate.preview;
  if (!installed) return 'install';
  return replacementKind(compareSkillVersions(manifest.version, installed.manifest.version), hasSameFiles(candidate));
}

/** Shows one skill in full, or several to choose from, and installs them. */
export function PackageInstall({ readable, problems }: Candidates): ReactNode {
  // By name, as two skills cannot share one. What replaces a skill must be ticked by hand.
  const [chosen, setChosen] = useState(() => {
    const fresh = readable.filter(({ preview }) => readable.length === 1 || !preview.installed);
    return new Map(fresh.toReversed().map((candidate) => [nameOf(candidate), candidate]));
  });
  const [keeping, setKeeping] = useState(() => new Set(readable.filter(keepsByDefault)));
  const [installedIds, setInstalledIds] = useState<string[]>();
  const { perform, isBusy, error } = useAction();
  const [first] = readable;
  const isFromAddress = first?.source.kind === 'url';
  const updated = isFromAddress && readable.length === 1 ? first.preview.installed?.skill : undefined;
  const isOver = useIsUpdateOver(updated?.id) && !isBusy;

  function choose(candidate: Candidate, isTicked: boolean): void {
    const next = new Map(chosen);
    if (isTicked) next.set(nameOf(candidate), candidate);
    else next.delete(nameOf(candidate));
    setChosen(next);
  }

  async function install(): Promise<void> {
    const ids: string[] = [];
    const failures: string[] = [];
    for (const [name, candidate] of chosen) {
      const { found, source, preview } = candidate;
      const keepsData = keeping.has(candidate) || hasSameFiles(candidate);
      await call('skills.install', {
        files: found.files,
        source,
        replaces: preview.installed?.skill ?? null,
        keepsData,
      }).then(
        ({ id }) => ids.push(id),
        (cause: unknown) => failures.push(t('installFailedNamed', name, messageOf(cause))),
      );
    }
    if (failures.length === 0) return setInstalledIds(ids);
    throw new Error([...(ids.length > 0 ? [t('installedSome', String(ids.length))] : []), ...failures].join('\n'));
  }

  const kinds = new Set(Array.from(chosen.values(), kindOf));
  const [kind = 'install'] =
    kinds.size > 1 ? [kinds.has('install') ? ('install' as const) : ('update' as const)] : kinds;
  const offNames = [...chosen]
    .filter(([, { preview }]) => preview.installed?.skill.enabled === false)
    .map(([name]) => name);
  const keepChoice = (candidate: Candidate): ReactNode => (
    <KeepChoice
      candidate={candidate}
      keeps={keeping.has(candidate)}
      onChange={
        installedIds || isBusy ? undefined : () => setKeeping(keeping.symmetricDifference(new Set([candidate])))
      }
    />
  );

  const action = installedIds ? (
    <div className="notice" role="status">
      {[t(doneWording[kind]), ...(offNames.length > 0 ? [t('installStaysOff', offNames.join(', '))] : [])].join(' ')}
      <a href={`/${pages.options}#/skills${installedIds.length === 1 ? `/${installedIds[0]}` : ''}`}>
        {t(installedIds.length === 1 ? 'skillOpen' : 'skillsManage')}
      </a>
    </div>
  ) : isOver ? (
    <UpdateOver />
  ) : (
    <>
      <ErrorNotice message={error} />
      <div className="actions">
        <button
          type="button"
          className="primary"
          disabled={isBusy || chosen.size === 0}
          onClick={() => perform(install)}
        >
          {t(kind)}
        </button>
        {error && isFromAddress && <LookAgain />}
        {readable.length > 1 && (
          <button
            type="button"
            data-repeats
            onClick={() => setChosen(new Map(chosen.size > 0 ? [] : readable.map((one) => [nameOf(one), one])))}
          >
            {t(chosen.size > 0 ? 'selectNone' : 'selectAll')}
          </button>
        )}
      </div>
    </>
  );

  if (first && readable.length + problems.length === 1) {
    const { name, version, description } = first.preview.manifest;
    return (
      <>
        <div>
          <h1>
            {name} <span className="muted">{version}</span>
          </h1>
          <p>{description}</p>
          <p className="muted">{describeSource(first.source)}</p>
        </div>
        <PackageDetails {...first}>
          {keepChoice(first)}
          {action}
        </PackageDetails>
      </>
    );
  }

  return (
    <>
      <h1>{t('installChoose')}</h1>
      {problems.length > 0 && (
        <section className="notice danger">
          <TitledList title={t('installUnreadable')} items={problems} />
        </section>
      )}
      {readable.map((candidate) => (
        <Choice
          key={candidate.preview.files.map(({ digest }) => digest).join() + candidate.found.folder}
          candidate={candidate}
          isTicked={chosen.get(nameOf(candidate)) === candidate}
          onTick={installedIds || isBusy ? undefined : (isTicked) => choose(candidate, isTicked)}
        >
          {keepChoice(candidate)}
        </Choice>
      ))}
      <div className="stack sticky">{action}</div>
    </>
  );
}

interface ChoiceProps {
  candidate: Candidate;
  isTicked: boolean;
  onTick?(isTicked: boolean): void;
  children: ReactNode;
}

function Choice({ candidate, isTicked, onTick, children }: ChoiceProps): ReactNode {
  const { manifest, installed, warnings } = candidate.preview;
  const hasWarnings = warnings.length + candidate.found.warnings.length > 0;
  return (
    <section className="card">
      <label className="tick">
        <input
          type="checkbox"
          checked={isTicked}
          disabled={!onTick}
          onChange={({ target }) => onTick?.(target.checked)}
        />
        <strong>{manifest.name}</strong>
        <span className="muted">{manifest.version}</span>
        {installed && <span className="badge warning">{t('installedAlready')}</span>}
        {hasWarnings && <span className="badge warning">{t('installWarnings')}</span>}
      </label>
      <p className="clamped">{manifest.description}</p>
      <TitledList title={t('skillMay')} items={describePowers(manifest)} />
      {children}
      <Disclosure summary={t('detailsOf', manifest.name)}>
        <PackageDetails {...candidate} />
      </Disclosure>
    </section>
  );
}
