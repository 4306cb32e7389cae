/** `*` stands for any run of characters. No regular expression is built, so no pattern can take long. */
export function matchesGlob(glob: string, name: string): boolean {
  const [first, last] = [glob.indexOf("*"), glob.lastIndexOf("*")];
  if (first < 0) return name === glob;
  const end = glob.slice(last + 1);
  if (!name.startsWith(glob.slice(0, first)) || !name.endsWith(end)) return false;

  let position = first;
  for (let star = first; star < last; ) {
    const next = glob.indexOf("*", star + 1);
    const found = name.indexOf(glob.slice(star + 1, next), position);
    if (found < 0) return false;
    position = found + next - star - 1;
    star = next;
  }
  return name.length - end.length >= position;
}
