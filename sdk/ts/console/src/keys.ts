/** Whether a key press is for the panel. It never is while the player types, in the page or in an open shadow root. */
export function isToggle(event: KeyboardEvent, key: string): boolean {
  const [origin] = event.composedPath();
  const typing = event.isComposing || (origin instanceof HTMLElement && takesText(origin));
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  return (event.code === key || event.key === key) && !typing && !modified && !event.repeat && !event.defaultPrevented;
}

const takesText = (element: HTMLElement) =>
  element.isContentEditable ||
  element.matches('textarea, select, [role=textbox], input:not([type=button], [type=checkbox], [type=radio], [type=range], [type=submit])');

const controlKeys = ['Enter', ' ', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'PageUp', 'PageDown', 'Home', 'End'];

/**
 * Keeps from the game what the player means for the panel. Until they move into it with Tab or a click, that is
 * only Tab and Escape, so they can play on with it open. Releases always pass, or a held key would stick.
 */
export function shield(panel: HTMLElement, close: () => void): void {
  panel.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') close();
    if (['Escape', 'Tab'].includes(event.key) || (event.target !== panel && controlKeys.includes(event.key))) event.stopPropagation();
  });
  for (const type of ['pointerdown', 'mousedown', 'touchstart', 'click', 'wheel', 'contextmenu']) {
    panel.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  }
}
