import type { DomInput } from '../../../core/api/dom-apis.ts';
import { captureIfVisible } from '../../platform/tabs/capture.ts';
import { getReachableTab } from '../../platform/tabs/reach.ts';
import { type Picture, withMasks } from '../page-tools/mask.ts';
import { type Target, useTool } from './evaluate.ts';

/** The most that the browser draws in one picture. */
const maxSidePx = 16_384;

/** Gives a data: address. */
export function takeScreenshot(target: Target, options: DomInput<'screenshot'>['options']): Promise<string> {
  return withMasks(target, () => capture(target, options));
}

async function capture(
  target: Target,
  { selector, fullPage, quality: wanted }: DomInput<'screenshot'>['options'],
): Promise<Picture> {
  const { tab, signal } = target;
  const format = { format: 'jpeg', quality: Math.round(wanted ?? 80) } as const;
  const isClipped = Boolean(selector || fullPage);

  const visible = isClipped ? undefined : await captureIfVisible(tab, format);
  if (visible) return { dataUrl: visible, quality: format.quality };

  return target.debugger.use(tab.id, signal, async (send) => {
    const box = isClipped ? await useTool(target, 'measure', selector || null) : undefined;
    const clip = box && {
      ...box,
      width: Math.min(box.width, maxSidePx),
      height: Math.min(box.height, maxSidePx),
      scale: 1,
    };
    const { data } = await send<{ data: string }>('Page.captureScreenshot', {
      ...format,
      clip,
      captureBeyondViewport: isClipped,
    });
    await getReachableTab(tab.id);
    return { dataUrl: `data:image/jpeg;base64,${data}`, quality: format.quality, clip };
  });
}
