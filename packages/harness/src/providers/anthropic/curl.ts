/** A command for a POSIX shell that sends these very bytes. They go by a pipe, since arguments have a size limit. */
export function curlOf(body: string): string {
  return [
    `printf '%s' '${body.replaceAll("'", String.raw`'\''`)}' |`,
    "  curl https://api.anthropic.com/v1/messages \\",
    "    -H 'x-api-key: YOUR_API_KEY' \\",
    "    -H 'anthropic-version: 2023-06-01' \\",
    "    -H 'content-type: application/json' \\",
    "    --data-binary @-",
  ].join("\n");
}
