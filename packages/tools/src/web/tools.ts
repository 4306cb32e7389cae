import type { Tool } from "@roundtrip/harness";
import type { Documents } from "../documents/documents";
import { fetchTool } from "./fetch-tool";
import type { PageSource } from "./pages";
import { searchTool } from "./search-tool";

export interface Web extends PageSource {
  /** A SearXNG server. Without one, there is no `web_search`. */
  searchUrl: string | null;
}

export function webTools(web: Web, documents: Documents): Tool[] {
  return [fetchTool(web, documents), ...(web.searchUrl ? [searchTool(web.searchUrl, web)] : [])];
}
