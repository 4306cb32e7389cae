import type { Part } from "../document";
import { linkIdIn, type OfficePackage } from "./office";

/** The slides in the order in which they are shown, each with its speaker's notes. */
export async function readPptx(office: OfficePackage, main: string): Promise<Part[]> {
  const links = await office.linksOf(main);
  const slides: string[] = [];
  await office.walk(main, {
    open(name, attributes) {
      const link = name === "sldId" && links.find(({ id }) => id === linkIdIn(attributes));
      if (link) slides.push(link.part);
    },
  });

  const parts: Part[] = [];
  for (const slide of slides) {
    const part: Part = { kind: "slide", name: String(parts.length + 1), text: "" };
    part.text = await office.linesOf(slide, {
      open(name, { show }) {
        if (name === "sld" && (show === "0" || show === "false")) part.isHidden = true;
      },
    });
    const notesLink = (await office.linksOf(slide)).find(({ type }) => type === "notesSlide");
    const notes = notesLink && (await office.linesOf(notesLink.part));
    parts.push(notes ? { ...part, text: `${part.text}\nNotes: ${notes}` } : part);
  }
  return parts;
}
