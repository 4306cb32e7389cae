// Servers that speak OpenAI's chat format, and where each departs from it. Safe for a browser.

/** How a server wants its requests. What it sends back is read alike for all. */
export interface Dialect {
  /** OpenAI's reasoning models refuse the old name, and many other servers ignore the new one. */
  tokenLimitField: "max_tokens" | "max_completion_tokens";
  /** It reports usage only if asked to. The others report it anyway, and refuse the question. */
  askForUsage: boolean;
  /** It refuses a user's message after a result or after another of the user's. */
  alternateRoles: boolean;
  /** It takes only call ids of nine letters and digits. */
  shortCallIds: boolean;
  keyHeader: "authorization" | "api-key";
  effortField: "reasoning_effort" | "reasoning";
  /** What it insists on in every reply that it is sent, also one that another model wrote. */
  insistsOn: "reasoning_content" | "thought_signature" | null;
}

export interface Preset {
  label: string;
  /** Its usual address. With `ownAddress`, it only shows the form that one has. */
  baseUrl: string;
  ownAddress?: true;
  /** It runs on the team's own machines: it needs no key, and its models cost nothing. */
  isLocal?: true;
  dialect?: Partial<Dialect>;
}

export const presetNames = [
  ...["openai", "azure", "gemini", "openrouter", "deepseek", "mistral"],
  ...["ollama", "vllm", "llama.cpp"],
] as const;
export type PresetName = (typeof presetNames)[number];

export const presets: Record<PresetName, Preset> = {
  openai: {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    dialect: { tokenLimitField: "max_completion_tokens" },
  },
  azure: {
    label: "Azure OpenAI",
    baseUrl: "https://your-resource.openai.azure.com/openai/v1",
    ownAddress: true,
    dialect: { tokenLimitField: "max_completion_tokens", keyHeader: "api-key" },
  },
  gemini: {
    label: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    dialect: { askForUsage: false, insistsOn: "thought_signature" },
  },
  openrouter: { label: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1", dialect: { effortField: "reasoning" } },
  deepseek: { label: "DeepSeek", baseUrl: "https://api.deepseek.com/v1", dialect: { insistsOn: "reasoning_content" } },
  mistral: {
    label: "Mistral",
    baseUrl: "https://api.mistral.ai/v1",
    dialect: { askForUsage: false, alternateRoles: true, shortCallIds: true },
  },
  ollama: { label: "Ollama", baseUrl: "http://127.0.0.1:11434/v1", isLocal: true },
  vllm: { label: "vLLM", baseUrl: "http://127.0.0.1:8000/v1", isLocal: true },
  "llama.cpp": { label: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1", isLocal: true },
};

const plain: Dialect = {
  tokenLimitField: "max_tokens",
  askForUsage: true,
  alternateRoles: false,
  shortCallIds: false,
  keyHeader: "authorization",
  effortField: "reasoning_effort",
  insistsOn: null,
};

export function dialectOf(preset: PresetName | undefined, overrides: Partial<Dialect> = {}): Dialect {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return { ...plain, ...(preset && presets[preset].dialect), ...Object.fromEntries(given) };
}

/** The hosted service at this address, if it is one that has a preset. */
export function presetAt(baseUrl: string): PresetName | undefined {
  const { host } = new URL(baseUrl);
  if (host.endsWith(".openai.azure.com")) return "azure";
  return presetNames.find((name) => !presets[name].isLocal && new URL(presets[name].baseUrl).host === host);
}

/** Mends an address that was copied with too little or too much of its path. The endpoint's whole address is believed. */
export function openAiBaseUrl(typed: string, preset?: PresetName): string {
  const { origin, pathname } = new URL(typed);
  const whole = pathname.replace(/\/+$/, "");
  const path = whole
    .replace(/\/(chat\/completions|completions|responses|models)$/, "")
    .replace(/(\/v1|\/v1beta\/openai)(\/v1)+$/, "$1");
  const usual = preset ? new URL(presets[preset].baseUrl).pathname : "/v1";
  // Ollama's own API is under /api, and Azure's older one under /deployments.
  if ((preset === "ollama" && /^\/api(\/\w+)?$/.test(path)) || (preset === "azure" && path.includes("/deployments/")))
    return origin + usual;
  if (whole.endsWith("/chat/completions") || (/\/v\d+[a-z\d]*(\/|$)/.test(path) && !usual.startsWith(`${path}/`)))
    return origin + path;
  return origin + (`${usual}/`.startsWith(`${path}/`) ? usual : `${path}/v1`);
}
