export interface MenuEntry {
  id: string;
  title: string;
  /** Match patterns of the documents that show it. */
  patterns: string[];
}

/** Replaces the extension's entries in the context menu of pages. */
export async function setContextMenu(entries: MenuEntry[]): Promise<void> {
  await chrome.contextMenus.removeAll();
  for (const { id, title, patterns } of entries) {
    chrome.contextMenus.create({
      id,
      // The browser reads "%s" as the selection and "&" as an access key.
      title: title.replaceAll('%s', '%\u200Bs').replaceAll('&', '&&'),
      contexts: ['page', 'frame', 'selection', 'link', 'editable', 'image', 'video', 'audio'],
      documentUrlPatterns: patterns,
    });
  }
}
