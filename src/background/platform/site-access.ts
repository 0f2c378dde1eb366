/** False while the extension's site access is "On click". */
export async function reachesAnySite(): Promise<boolean> {
  const { origins = [] } = await chrome.permissions.getAll();
  return origins.some((origin) => !origin.startsWith('file:'));
}

export function reachesFiles(): Promise<boolean> {
  return chrome.extension.isAllowedFileSchemeAccess();
}
