organisation: { timeZone: Asia/Tokyo, workingDays: [sun, mon], instructions: "Quote $${PRICE} as it is." }
retention: { days: 3650 }
providers:
  - name: hosted
    baseUrl: https://models.invalid
    apiKey: a-hidden-provider-key
    slots: 3
    models:
      - { id: claude-sonnet-5-6, groups: [support] }
      - { id: own, contextTokens: 32000, vision: false, usdPerMillionTokens: { input: 0.1, output: 0.3 } }
  - { name: local, preset: ollama, baseUrl: "http://local.invalid/v1", dialect: { askForUsage: false }, models: [{ id: "qwen:7b" }] }
users:
  - { email: ada@example.com, role: admin, password: a hidden password }
  - { email: bob@example.com, groups: [support, "2024"] }
  - { email: cy@example.com, role: reviewer, active: false }
connectors:
  - name: store
    baseUrl: https://store.invalid/api
    headers: { Authorization: Bearer a-hidden-store-token }
    tools:
      - name: refund
        description: "Refunds: yes or no"
        method: POST
        path: /orders/{id}
        input: { properties: { id: { type: string, enum: ["007", "true"] }, amount: { type: number, maximum: 5 } }, required: [id] }
  - { name: wiki, kind: mcp, command: wiki-server, args: ["--port", "80"], env: { WIKI_TOKEN: a-hidden-wiki-token } }
  - name: drive
    kind: mcp
    url: https://drive.invalid/mcp
    credentials: oauth
    oauth: { clientId: roundtrip, clientSecret: a-hidden-drive-secret, issuer: "https://login.invalid" }
    tools: [{ name: find, readOnly: true }]
agents:
  - name: support
    model: hosted/claude-sonnet-5-6
    models: [hosted/own]
    instructions: "  Two lines,\n\tand a tab. "
    tools: [files, store.*]
    groups: [support]
    limits: { usd: 2.5, tokens: 100000 }
rules:
  - { name: large, tool: store.refund, effect: ask, approvers: [support], when: { amount: { above: 100 }, id: { oneOf: ["007", "7", 8] } } }
  - { name: payroll, tool: "files:read", effect: deny, when: { path: { under: payroll } }, except: { users: [ada@example.com] } }
budgets:
  - { name: each, eachUser: true, window: 5h, usd: 0.000001 }
  - { name: bob, user: bob@example.com, window: week, tokens: 5M }
notifications:
  mail: { host: smtp.invalid, user: roundtrip, password: a-hidden-mail-password, from: roundtrip@example.com, enabled: false }
  webhook: { url: "https://hooks.invalid/hidden", secret: whsec_hiddenAAAAAAAAAAAAAAAAAAAAAAAAAA, enabled: false }
signIn:
  oidc:
    issuer: https://id.invalid
    clientId: roundtrip
    clientSecret: a-hidden-client-secret
    domains: [example.com]
    roles: { claim: roles, admin: [it] }
web: { privateHosts: [10.0.0.0/8], searchUrl: "http://search.invalid" }
