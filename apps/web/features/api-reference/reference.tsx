import Link from "next/link";
import type { ReactNode } from "react";
import { basePath } from "@/server/rest/route";
import { sections } from "@/server/rest/routes";
import { getService } from "@/server/service";
import { Fact } from "@/ui/facts";
import { Logo } from "@/ui/logo";
import { Prose } from "./fields";
import { RouteEntry } from "./route-entry";

const conventions = {
  Tokens: "Send `Authorization: Bearer TOKEN`. Make one under Account and API tokens. It can do what you can.",
  Errors: "Success is always 200. An error is `{error: {code, message}}`, with a message that can be shown to people.",
  Lists: "They take `cursor` and `limit`, and return `{items, nextCursor}`. The last page's cursor is null.",
  "Rate limits": "Too many requests in a minute get 429, with `Retry-After`. Stopping a run is never refused.",
};

const anchorOf = (section: string): string => section.toLowerCase().replaceAll(" ", "-");

/** Drawn on the server from the same table as the OpenAPI document, so it needs no script and nothing from elsewhere. */
export async function Reference(): Promise<ReactNode> {
  const { url } = (await getService()).settings;
  return (
    <div className="mx-auto flex max-w-5xl gap-10 px-4 py-8 sm:px-6">
      <nav aria-label="Sections" className="sticky top-8 flex w-36 shrink-0 flex-col gap-0.5 self-start max-md:hidden">
        {Object.keys(sections).map((section) => (
          <a
            key={section}
            href={`#${anchorOf(section)}`}
            className="rounded-md px-2 py-1 text-text-2 hover:bg-selected hover:text-text"
          >
            {section}
          </a>
        ))}
      </nav>
      <main className="flex min-w-0 flex-1 flex-col gap-8">
        <header className="flex flex-col gap-3">
          <Link
            href="/"
            prefetch={false}
            className="flex items-center gap-2 self-start rounded-sm font-semibold text-heading"
          >
            <Logo />
            Roundtrip
          </Link>
          <h1 className="font-semibold text-title tracking-tight">API reference</h1>
          <p className="text-text-2 wrap-anywhere">
            Every address is below <code className="font-mono text-text">{url + basePath}</code>. To generate a client,
            use the{" "}
            <a href={`${basePath}/openapi.json`} className="text-text underline underline-offset-2">
              OpenAPI document
            </a>
            .
          </p>
          <dl className="divide-y rounded-lg border">
            {Object.entries(conventions).map(([term, text]) => (
              <Fact key={term} term={term}>
                <Prose text={text} />
              </Fact>
            ))}
          </dl>
        </header>
        {Object.entries(sections).map(([section, routes]) => (
          <section
            key={section}
            id={anchorOf(section)}
            aria-label={section}
            className="flex scroll-mt-6 flex-col gap-2"
          >
            <h2 className="font-semibold text-reading">{section}</h2>
            <div className="divide-y overflow-hidden rounded-lg border">
              {routes.map((route) => (
                <RouteEntry key={route.id} route={route} />
              ))}
            </div>
          </section>
        ))}
      </main>
    </div>
  );
}
