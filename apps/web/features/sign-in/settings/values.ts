import { z } from "zod";
import type { Inputs, Outputs } from "@/ui/trpc";

export type Settings = Outputs["signIn"]["get"];

const Names = z.array(z.string());

/** The form's state. A blank claim means that nothing is mapped, and a blank secret keeps the stored one. */
export const Values = z.object({
  passwords: z.boolean(),
  isOn: z.boolean(),
  issuer: z.string(),
  clientId: z.string(),
  clientSecret: z.string(),
  label: z.string(),
  scopes: z.string(),
  domains: Names,
  createAccounts: z.boolean(),
  trustEmails: z.boolean(),
  groupsClaim: z.string(),
  groupMap: z.array(z.object({ id: z.number(), value: z.string(), group: z.string() })),
  rolesClaim: z.string(),
  admin: Names,
  reviewer: Names,
  member: Names,
});
export type Values = z.infer<typeof Values>;

export interface FieldsProps {
  values: Values;
  change(values: Partial<Values>): void;
}

export function toValues({ passwords, oidc }: Settings): Values {
  return {
    passwords,
    isOn: oidc !== null,
    issuer: oidc?.issuer ?? "",
    clientId: oidc?.clientId ?? "",
    clientSecret: "",
    label: oidc?.label ?? "",
    scopes: oidc?.scopes.join(" ") ?? "openid email profile",
    domains: oidc?.domains ?? [],
    createAccounts: oidc?.createAccounts ?? true,
    trustEmails: oidc?.trustEmails ?? false,
    groupsClaim: oidc?.groups?.claim ?? "",
    groupMap: oidc?.groups?.map.map((row, id) => ({ id, ...row })) ?? [],
    rolesClaim: oidc?.roles?.claim ?? "",
    admin: oidc?.roles?.admin ?? [],
    reviewer: oidc?.roles?.reviewer ?? [],
    member: oidc?.roles?.member ?? [],
  };
}

export function toConnection({ issuer, clientId, clientSecret, scopes }: Values): Inputs["signIn"]["check"] {
  return { issuer, clientId, clientSecret: clientSecret || undefined, scopes: scopes.split(/[\s,]+/).filter(Boolean) };
}

export function toEntry(values: Values): Omit<Inputs["signIn"]["save"], "baseRevision"> {
  const { passwords, domains, createAccounts, trustEmails, groupsClaim, rolesClaim, admin, reviewer, member } = values;
  if (!values.isOn) return { passwords: true };
  const map = values.groupMap.filter(({ value, group }) => value || group).map(({ id: _, ...row }) => row);
  const oidc = {
    ...toConnection(values),
    label: values.label.trim() || undefined,
    domains,
    createAccounts,
    trustEmails,
    groups: groupsClaim.trim() ? { claim: groupsClaim, map } : undefined,
    roles: rolesClaim.trim() ? { claim: rolesClaim, admin, reviewer, member } : undefined,
  };
  return { passwords, oidc };
}
