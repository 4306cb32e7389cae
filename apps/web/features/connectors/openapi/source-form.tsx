"use client";

import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input, Textarea } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { Segmented } from "@/ui/segmented";
import { useTRPCClient } from "@/ui/trpc";
import { pack } from "./pack";
import type { Reading } from "./rows";

const ways = [
  { value: "url", label: "Address" },
  { value: "file", label: "File" },
  { value: "text", label: "Paste" },
] as const;

const formats = "OpenAPI 3 or Swagger 2.0, as JSON or YAML.";

export function SourceForm({ onRead }: { onRead(reading: Reading): void }): ReactNode {
  const client = useTRPCClient();
  const [way, setWay] = useState<(typeof ways)[number]["value"]>("url");
  const [url, setUrl] = useState("");
  const [text, setText] = useState("");
  const [file, setFile] = useState<File>();
  const read = useMutation({
    mutationFn: async (given: string | Blob): Promise<Reading> =>
      client.connectors.readOpenApi.mutate({
        source: typeof given === "string" ? { url: given } : { gzip: await pack(given) },
      }),
    onSuccess: onRead,
    gcTime: 0,
  });
  const given = { url: url.trim(), file, text: text.trim() && new Blob([text]) }[way];

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (given && !read.isPending) read.mutate(given);
  }

  function choose(chosen: typeof way): void {
    read.reset();
    setFile(undefined);
    setWay(chosen);
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Segmented label="Source" value={way} options={ways} onChange={choose} className="sm:w-72" />
      {way === "url" && (
        <Field label="Address of the document" hint={`${formats} Roundtrip fetches it with no credentials.`}>
          <CodeInput
            inputMode="url"
            placeholder="https://shop.example.com/openapi.json"
            value={url}
            onChange={({ target }) => setUrl(target.value)}
          />
        </Field>
      )}
      {way === "file" && (
        <Field label="Document file" hint={formats}>
          <Input
            type="file"
            className="cursor-pointer pl-0 text-text-2 file:mr-2.5 file:h-full file:border-r file:border-control file:bg-subtle file:px-2.5 file:font-medium file:text-text"
            onChange={({ target }) => setFile(target.files?.[0])}
          />
        </Field>
      )}
      {way === "text" && (
        <Field label="Document text" hint={formats}>
          <Textarea
            rows={10}
            wrap="off"
            spellCheck={false}
            placeholder="openapi: 3.1.0"
            className="font-mono"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
      )}
      {read.error && <Notice tone="wrong">{messageOf(read.error)}</Notice>}
      <Button type="submit" variant="primary" className="self-end" disabled={!given} loading={read.isPending}>
        List operations
      </Button>
    </form>
  );
}
