// Naive UI leaves roles and names off several controls, and has no properties that reach those elements.
// They are patched here as they are mounted, so that no view has to.

/** What a field, a panel or the control's own wrapper is called. */
function findAncestorLabel(element: Element) {
  const ancestor = element.parentElement?.closest<HTMLElement>('[data-name], [aria-label]')
  return ancestor?.dataset.name ?? ancestor?.ariaLabel ?? null
}

const PENDING = '.n-base-select-option--pending'
const FOCUSABLE = 'button:enabled, input:enabled, textarea, summary, [tabindex="0"]'

/** For each selector, the attributes to set. Null removes one. */
const ARIA_PATCHES: Record<string, (element: Element) => Record<string, string | null>> = {
  // A name that is given to a select lands on its wrapper, which has no role to carry it.
  '.n-select[aria-label]': ({ ariaLabel }) => ({ 'data-name': ariaLabel, 'aria-label': null }),
  '.n-base-selection-label[tabindex], .n-base-selection-tags[tabindex], .n-base-selection input': (box) => {
    const isOpen = box.closest('.n-base-selection--active') !== null
    return {
      role: 'combobox',
      'aria-label': findAncestorLabel(box),
      'aria-expanded': String(isOpen),
      'aria-controls': isOpen ? 'open-choices' : null,
      'aria-activedescendant': isOpen && document.querySelector(PENDING) ? 'pending-choice' : null,
    }
  },
  '.n-base-select-menu :is(.n-virtual-list, .n-scrollbar-container)': (list) => ({
    role: 'listbox',
    'aria-label': 'Choices',
    id: list.checkVisibility() ? 'open-choices' : null,
  }),
  '.n-base-select-option': (option) => ({
    role: 'option',
    'aria-selected': String(option.matches('.n-base-select-option--selected')),
    id: option.matches(PENDING) && option.checkVisibility() ? 'pending-choice' : null,
  }),
  '.n-dropdown-menu': () => ({ role: 'menu' }),
  '.n-dropdown-option': () => ({ role: 'menuitem' }),
  '.n-input :is(input, textarea):not([aria-label])': (input) => ({
    'aria-label': input.closest('[role=group]')
      ? findAncestorLabel(input)
      : input.getAttribute('placeholder'),
  }),
  '[role=slider]:not([aria-label])': (handle) => ({ 'aria-label': findAncestorLabel(handle) }),
  '.n-base-loading__container, .n-base-suffix .n-base-loading': () => ({ 'aria-hidden': 'true' }),
  '.n-data-table [role=checkbox]': (box) => ({
    'aria-labelledby': null,
    'aria-label': box.closest('th')
      ? 'Tick all'
      : `Tick ${box.closest('td')?.nextElementSibling?.textContent}`,
  }),
  '.n-card-header': () => ({ role: null }),
  '.n-card-header__main': () => ({ 'aria-level': '2' }),
  '.n-dialog, .n-card[role=dialog]': (dialog) => ({
    'aria-label': dialog.querySelector('.n-dialog__title, .n-card-header__main')?.textContent ?? null,
  }),
  // The keyboard can scroll only what it can reach.
  '.scrolls, .v-vl:not([role=listbox])': (box) => ({
    tabindex:
      !box.querySelector(FOCUSABLE) &&
      (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)
        ? '0'
        : null,
  }),
}

function applyPatches(): void {
  for (const [selector, getAttributes] of Object.entries(ARIA_PATCHES))
    for (const element of document.querySelectorAll(selector))
      for (const [name, value] of Object.entries(getAttributes(element))) {
        if (value === null) element.removeAttribute(name)
        else if (value !== element.getAttribute(name)) element.setAttribute(name, value)
      }
}

export function installAriaPatches(): void {
  let frame = 0
  const schedulePatches = () => {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(applyPatches)
  }
  new MutationObserver(schedulePatches).observe(document.body, {
    childList: true,
    subtree: true,
    attributeFilter: ['class'],
  })
  window.addEventListener('resize', schedulePatches)
}
