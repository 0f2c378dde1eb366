// ==SkillScript==
// @name        list_tabs
// @description List the open web pages with their tabId
// @param       search string Only the tabs whose title or address has this in it
// @grant       CAT.agent.dom
// @timeout     10
// ==/SkillScript==
const wanted = (args.search ?? '').toLowerCase();
const tabs = await CAT.agent.dom.listTabs();
return tabs
  .filter(({ title, url }) => `${title} ${url}`.toLowerCase().includes(wanted))
  .map(({ tabId, title, url, active }) => ({ tabId, title, url, active }));
