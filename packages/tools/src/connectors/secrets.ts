/** Headers that describe the request and never the caller. Masking `application/json` would garble every text. */
const harmlessHeader =
  /^(accept(-.+)?|content-.+|cache-control|origin|prefer|user-agent|x-requested-with|.+-version)$/i;

/** The credentials in these headers, bare: without `Bearer`, and each cookie by itself. */
export function credentialsIn(headers: Readonly<Record<string, string>>): string[] {
  return Object.entries(headers)
    .filter(([name]) => !harmlessHeader.test(name))
    .flatMap(([name, value]) => partsOf(name, value));
}

/** What to mask so that these headers' credentials cannot come back, however the other system quotes them. */
export function secretsOf(headers: Readonly<Record<string, string>>): string[] {
  return [...new Set(credentialsIn(headers).flatMap(spellingsOf))];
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
  ];
}
