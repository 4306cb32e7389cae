/** What each encrypted value is bound to, so that it opens in its own row alone. These texts are a stored format. */
export const owners = {
  providerKey: (provider: string): string => `provider ${provider}`,
  connectorHeaders: (connector: string): string => `connector ${connector}`,
  connectorSecrets: (connector: string): string => `connector secrets ${connector}`,
  credential: (personId: string, connector: string): string => `credential ${personId} ${connector}`,
  channel: (kind: string): string => `channel ${kind}`,
  clientSecret: (issuer: string): string => `identity provider ${issuer}`,
};
