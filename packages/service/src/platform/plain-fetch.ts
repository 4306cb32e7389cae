import type { Dispatcher } from "undici";

export interface PlainInit extends Omit<RequestInit, "dispatcher"> {
  dispatcher: Dispatcher;
}

const bodiless = [204, 205, 304];

/**
 * The part of `fetch` that a request to a model needs: text goes out, no redirect is followed,
 * and the reply is passed on as fast as it comes, so the caller must read it, and bound it.
 */
export function plainFetch(
  target: URL,
  { dispatcher, method = "GET", body, signal, ...init }: PlainInit,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const headers = { ...Object.fromEntries(new Headers(init.headers)), "accept-encoding": "identity" };
    let exchange: Dispatcher.DispatchController | undefined;
    let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
    let failure: { error: unknown } | undefined;

    function fail(error: unknown): void {
      signal?.removeEventListener("abort", abort);
      reject(error);
      // An error empties the stream, so it waits until what has arrived, and will be billed, has been read.
      failure ??= { error };
      if (stream?.desiredSize === 0) stream.error(failure.error);
    }
    function abort(): void {
      fail(signal?.reason);
      exchange?.abort(signal?.reason);
    }
    function open(): ReadableStream {
      return new ReadableStream<Uint8Array>(
        {
          start(controller) {
            stream = controller;
          },
          pull: (controller) => failure && controller.error(failure.error),
          cancel() {
            stream = undefined;
            exchange?.abort(new Error("The reply was not read to its end"));
          },
        },
        { highWaterMark: 0 },
      );
    }

    signal?.addEventListener("abort", abort);
    const { origin, pathname, search } = target;
    dispatcher.dispatch(
      { origin, path: pathname + search, method, headers, body: typeof body === "string" ? Buffer.from(body) : null },
      {
        onRequestStart(controller) {
          exchange = controller;
          if (signal?.aborted) abort();
        },
        onResponseStart(_, status, fields) {
          if (status < 200) return;
          const headers = Object.entries(fields).map(([name, value]): [string, string] => [
            name,
            [value].flat().join(", "),
          ]);
          const bytes = bodiless.includes(status) ? null : open();
          // Some gateways compress although they were asked not to.
          const coding = fields["content-encoding"];
          const isPacked = coding === "gzip" || coding === "deflate";
          resolve(
            new Response(isPacked ? bytes?.pipeThrough(new DecompressionStream(coding)) : bytes, { status, headers }),
          );
        },
        onResponseData: (_, chunk) => stream?.enqueue(chunk),
        onResponseEnd() {
          signal?.removeEventListener("abort", abort);
          stream?.close();
        },
        onResponseError: (_, error) => fail(error),
      },
    );
  });
}
