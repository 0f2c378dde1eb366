import type { Point } from '../../../core/protocol/driver.ts';
import type { Rectangle } from '../../../core/protocol/selector-tools.ts';
import { withScope } from '../../platform/abortable.ts';
import { toDataUrl } from '../../platform/data-url.ts';
import type { Target } from '../tabs/evaluate.ts';
import { type Frame, Frames } from './frames.ts';

export interface Picture {
  dataUrl: string;
  quality: number;
  /** The part of the document that it shows, if not what is in view. */
  clip?: Rectangle;
}

/** The frames that are not known to be approved, in the coordinates of the view. */
function boxesIn({ slots }: Frame): Rectangle[] {
  return slots.flatMap(({ box, frame }) =>
    frame ? boxesIn(frame).map((inner) => ({ ...inner, x: inner.x + box.x, y: inner.y + box.y })) : box,
  );
}

/** Paints over the frames of sites that are not approved, where they were before the picture and after it. */
export async function withMasks({ tab, access, signal: outer }: Target, take: () => Promise<Picture>): Promise<string> {
  if (access.isUnlimited) return (await take()).dataUrl;
  return withScope(outer, async (signal) => {
    const frames = new Frames(tab.id, signal);
    async function measure(): Promise<{ view?: Rectangle; boxes: Rectangle[] }> {
      const top = await frames.read({ access, signal });
      const view = top?.slots.length ? await top.call('viewport') : undefined;
      return {
        view,
        boxes: top && view ? boxesIn(top).map((box) => ({ ...box, x: box.x + view.x, y: box.y + view.y })) : [],
      };
    }
    const before = await measure();
    const { dataUrl, quality, clip } = await take();
    const after = await measure();
    const boxes = [...before.boxes, ...after.boxes];
    const shown = clip ?? after.view ?? before.view;
    if (!shown || boxes.length === 0) return dataUrl;

    const image = await createImageBitmap(await (await fetch(dataUrl)).blob());
    const canvas = new OffscreenCanvas(image.width, image.height);
    const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
    const scale = image.width / shown.width;
    pen.drawImage(image, 0, 0);
    pen.fillStyle = '#808080';
    for (const { x, y, width, height } of boxes)
      pen.fillRect((x - shown.x) * scale - 1, (y - shown.y) * scale - 1, width * scale + 2, height * scale + 2);
    return toDataUrl(await canvas.convertToBlob({ type: 'image/jpeg', quality: quality / 100 }));
  });
}

/** Whether the real mouse, at this point of the view, would be in a frame whose site is not approved. */
export async function hitsUnapproved({ tab, access, signal: outer }: Target, { x, y }: Point): Promise<boolean> {
  if (access.isUnlimited) return false;
  return withScope(outer, async (signal) => {
    const top = await new Frames(tab.id, signal).read({ access, signal });
    return (top ? boxesIn(top) : []).some(
      (box) => x >= box.x && y >= box.y && x <= box.x + box.width && y <= box.y + box.height,
    );
  });
}
