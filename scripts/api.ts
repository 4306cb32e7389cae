import type { Product } from "@roundtrip/testkit/product";

export type Api = (path: string, method?: string, body?: string | Uint8Array) => Promise<Record<string, unknown>>;

/** The product's HTTP API, as this person. Anything but a success throws. */
export async function apiOf(product: Product, email: string): Promise<Api> {
  const headers = { authorization: `Bearer ${await product.token(email)}` };
  return async (path, method, body) => {
    const response = await fetch(`${product.url}/api/v1${path}`, { method, headers, body: body as BodyInit });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
}
