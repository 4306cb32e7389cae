import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field, Textarea } from "@/ui/field";
import { CodeInput, Section } from "@/ui/form-parts";
import { useTRPC } from "@/ui/trpc";
import { Trial } from "./trial";
import type { WebForm } from "./use-web-form";

export function FetchSection({ values, entry: { privateHosts }, change }: WebForm): ReactNode {
  const trying = useMutation(useTRPC().web.tryFetch.mutationOptions());
  const isCurrent = trying.variables?.privateHosts?.join() === privateHosts.join();
  return (
    <Section
      title="Reading pages"
      hint="web_fetch reads public addresses. It refuses this machine and your own network, except what you list."
    >
      <Field
        label="Private hosts"
        optional
        hint="A name, an IP address or a range on each line, perhaps with a port. Everyone who may use web_fetch can read them."
      >
        <Textarea
          rows={3}
          autoCapitalize="off"
          spellCheck={false}
          className="field-sizing-content max-h-64 min-h-20 font-mono"
          placeholder={"wiki.corp.example\n*.docs.corp.example:443\n10.20.0.0/16"}
          value={values.hosts}
          onChange={(event) => change({ hosts: event.target.value })}
        />
      </Field>
      <Trial
        label="Try an address"
        placeholder="https://example.com"
        action="Fetch"
        trying={isCurrent ? trying : undefined}
        onTry={(url) => trying.mutate({ url, privateHosts })}
      />
    </Section>
  );
}

export function SearchSection({ values, entry: { searchUrl = "" }, change }: WebForm): ReactNode {
  const trying = useMutation(useTRPC().web.trySearch.mutationOptions());
  return (
    <Section
      title="Searching"
      hint="web_search asks a SearXNG server, which passes each query on to outside search engines."
    >
      <Field
        label="SearXNG address"
        optional
        hint={
          searchUrl
            ? "Its settings.yml must have json among search.formats. It need not be listed as a private host."
            : "Without one, agents are not offered web_search."
        }
      >
        <CodeInput
          inputMode="url"
          placeholder="http://searxng:8080"
          value={values.searchUrl}
          onChange={(event) => change({ searchUrl: event.target.value })}
        />
      </Field>
      {searchUrl && (
        <Trial
          label="Try a query"
          placeholder="green tea"
          action="Search"
          trying={trying.variables?.searchUrl === searchUrl ? trying : undefined}
          onTry={(query) => trying.mutate({ searchUrl, query })}
        />
      )}
    </Section>
  );
}
