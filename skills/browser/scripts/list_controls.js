// ==SkillScript==
// @name        list_controls
// @description List the visible links, buttons and fields of a page, each with a selector
// @param       tabId number The tab. The default is the active one
// @param       search string Only the controls whose label has this in it
// @grant       CAT.agent.dom
// @timeout     20
// ==/SkillScript==

/** Runs in the page. */
function listControls(wanted) {
  const most = 200;
  const kinds =
    'a[href], button, input, select, textarea, summary, [contenteditable], [role=button], [role=link], [role=tab]';

  function selectorOf(element) {
    const id = element.getAttribute('id');
    if (id && document.getElementById(id) === element) return `#${CSS.escape(id)}`;
    if (!element.parentElement) return ':root';
    const place = [...element.parentElement.children].indexOf(element) + 1;
    return `${selectorOf(element.parentElement)} > ${CSS.escape(element.localName)}:nth-child(${place})`;
  }

  function labelOf(element) {
    const caption = /^(submit|button|reset)$/.test(element.type) && element.value;
    const { ariaLabel, labels, innerText, placeholder, title, name } = element;
    return (ariaLabel || labels?.[0]?.innerText || innerText || caption || placeholder || title || name || '').trim();
  }

  const found = [...document.querySelectorAll(kinds)]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .filter((element) => labelOf(element).toLowerCase().includes(wanted));
  const controls = found.slice(0, most).map((element) => ({
    selector: selectorOf(element),
    kind: element.localName === 'input' ? element.type : element.localName,
    label: labelOf(element).slice(0, 100),
    href: element.href || undefined,
    options: element.options && [...element.options].slice(0, 50).map(({ label }) => label),
  }));
  return { title: document.title, url: location.href, controls, truncated: found.length > most };
}

const wanted = JSON.stringify((args.search ?? '').toLowerCase());
return CAT.agent.dom.executeScript(`return (${listControls})(${wanted})`, { tabId: args.tabId });
