/**
 * Makes a double click on a button one click. Its second click would repeat the action, or land on whatever the
 * first has put under the pointer, such as Cancel. Rapid clicks on one secondary button, such as Undo, all count.
 */
export function installDoubleClickGuard(): void {
  let firstButton: Element | null = null
  const filterEvent = (event: MouseEvent) => {
    const button = event.target instanceof Element ? event.target.closest('button') : null
    if (event.detail < 2) {
      firstButton = button
      return
    }
    if (!firstButton || (button === firstButton && !button.matches('.n-button--primary-type'))) return
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const)
    window.addEventListener(type, filterEvent, { capture: true })
}
