/** As a download, so that a refusal does not replace the page. */
export function download(href: string): void {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}
