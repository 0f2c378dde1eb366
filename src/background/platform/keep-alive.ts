/** The browser stops a service worker after 30 s without an event or API call. An open port does not count. */
const beatMs = 20_000;

let holders = 0;
let timer: number | undefined;

/** Keeps the service worker running until the returned function is called. */
export function keepAlive(): () => void {
  holders++;
  timer ??= setInterval(() => {
    if (holders > 0) void chrome.runtime.getPlatformInfo();
    else {
      clearInterval(timer);
      timer = undefined;
    }
  }, beatMs);
  return () => void holders--;
}
