import { privateTabEventName } from '../core/protocol/private-tab.ts';

if (chrome.extension.inIncognitoContext)
  window.addEventListener(privateTabEventName(chrome.runtime), (event) => event.preventDefault());
