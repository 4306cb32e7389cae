/** Headers that describe the request and never the caller. Masking `application/json` would garble every text. */
const harmlessHeader =
  /^(accept(-.+)?|content-.+|cache-control|from|origin|prefer|referer|user-agent|x-requested-with|.+-version)$/i;

const markup = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const quoted = { ...markup, '"': "&quot;" };
const htmlEscapes: Record<string, string>[] = [
  markup,
  quoted,
  { ...quoted, "'": "&#39;" }, // Rails, Express
  { ...quoted, "'": "&#039;" }, // PHP
  { ...quoted, "'": "&#x27;" }, // Python, React
  { ...quoted, "'": "&#x27;", "/": "&#x2F;" }, // OWASP
  { ...quoted, "'": "&#x27;", "+": "&#x2B;" }, // .NET
  { ...quoted, "'": "&#x27;", "`": "&#x60;", "=": "&#x3D;" }, // Handlebars
  { ...quoted, "'": "&#39;", "`": "&#x60;", "=": "&#x3D;", "/": "&#x2F;" }, // Mustache
  { ...markup, '"': "&#34;", "'": "&#39;" }, // Jinja
  { ...markup, '"': "&#34;", "'": "&#39;", "+": "&#43;" }, // Go
];

/** The credentials in these headers, bare: without `Bearer`, and each cookie by itself. */
export function credentialsIn(headers: Readonly<Record<string, string>>): string[] {
  return secretHeadersIn(headers).flatMap(([name, value]) => partsOf(name, value));
}

/** What to mask so that these headers' credentials cannot come back, however the other system quotes them. */
export function secretsOf(headers: Readonly<Record<string, string>>): string[] {
  const pieces = secretHeadersIn(headers).flatMap(([, value]) => piecesOf(value));
  return [...new Set([...new Set([...credentialsIn(headers), ...pieces])].flatMap(spellingsOf))];
}

function secretHeadersIn(headers: Readonly<Record<string, string>>): [name: string, value: string][] {
  return Object.entries(headers).filter(([name]) => !harmlessHeader.test(name));
}

/** What may be the secret in a format of the API's own, such as `ApiKey KEY` or `ID:KEY`. */
function piecesOf(value: string): string[] {
  const bare = value.replace(/^\S+ +/, "");
  return [bare, ...bare.split(":")];
}

function partsOf(name: string, value: string): string[] {
  const scheme = /authorization$/i.test(name) ? /^\S+ +/ : /^(?:bearer|basic|token) +/i;
  const bare = value.replace(scheme, "");
  if (/^basic /i.test(value)) return [bare, ...basicPartsOf(bare)];
  const assigned = [...bare.matchAll(/(?:^|[;,] *)[\w.-]+="?([^=;,"][^;,"]*)/g)].flatMap(([, part]) => part ?? []);
  return [bare, ...assigned];
}

function basicPartsOf(token: string): string[] {
  const pair = Buffer.from(token, "base64").toString().toWellFormed();
  const [user = "", ...rest] = pair.split(":");
  const password = rest.join(":");
  // Some APIs take their key as the user name, beside a blank or an "x".
  return [pair, password.length > 1 ? password : user];
}

function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const url = encodeURIComponent(secret);
  const hex = (char: string): string => char.charCodeAt(0).toString(16).padStart(4, "0");
  return [
    secret,
    json,
    json.replaceAll("/", "\\/"), // PHP
    json.replace(/[<>&]/g, (char) => `\\u${hex(char)}`), // Go, Rails
    json.replace(/[<>&=']/g, (char) => `\\u${hex(char)}`), // Gson
    json.replace(/[<>&+'`]/g, (char) => `\\u${hex(char).toUpperCase()}`), // .NET
    url,
    url.replace(/%../g, (escaped) => escaped.toLowerCase()),
    url.replaceAll("%2F", "/"), // Python
    new URLSearchParams({ "": secret }).toString().slice(1),
    ...htmlEscapes.map((escapes) => secret.replace(/[&<>"'`=/+]/g, (char) => escapes[char] ?? char)),
  ];
}
