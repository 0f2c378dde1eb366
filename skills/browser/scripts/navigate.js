// ==SkillScript==
// @name        navigate
// @description Load a web page, and wait until it is there
// @param       url string [required] Its address
// @param       tabId number The tab to load it in. Without one, a new tab opens
// @grant       CAT.agent.dom
// @timeout     40
// ==/SkillScript==
return CAT.agent.dom.navigate(args.url, { tabId: args.tabId });
