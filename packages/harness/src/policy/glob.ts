/** `*` stands for any run of characters. No regular expression is built, so no pattern can take long. */
export function matchesGlob(glob: string, name: string): boolean {
  let star = glob.indexOf("*");
  if (star < 0) return name === glob;
  if (star > 0 && !name.startsWith(glob.slice(0, star))) return false;

  let position = star;
  for (let next = glob.indexOf("*", star + 1); next >= 0; next = glob.indexOf("*", star + 1)) {
    const found = name.indexOf(glob.slice(star + 1, next), position);
    if (found < 0) return false;
    position = found + next - star - 1;
    star = next;
  }
  const end = glob.slice(star + 1);
  return end === "" || (name.length - end.length >= position && name.endsWith(end));
}
