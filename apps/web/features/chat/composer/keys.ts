/** Safari ends the composition before it reports the key that confirmed it, and leaves only this code as a sign. */
const inputMethodKeyCode = 229;

/** Whether the key belongs to an input method, such as the Enter that picks a Japanese word. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === inputMethodKeyCode;
}
