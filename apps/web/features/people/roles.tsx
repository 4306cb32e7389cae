import type { Person } from "@roundtrip/service";
import type { ReactNode } from "react";
import { Field, Select } from "@/ui/field";

export type Role = Person["role"];

export const roles: Record<Role, { label: string; may: string }> = {
  member: { label: "Member", may: "Works with the agents that are open to their groups." },
  reviewer: { label: "Reviewer", may: "A member who can also read every thread." },
  admin: { label: "Admin", may: "Manages people, agents and rules, and can read every thread." },
};

export function asRole(text: string): Role | undefined {
  return Object.hasOwn(roles, text) ? (text as Role) : undefined;
}

export function RoleOptions(): ReactNode {
  return Object.entries(roles).map(([role, { label }]) => (
    <option key={role} value={role}>
      {label}
    </option>
  ));
}

interface RoleFieldProps {
  value: Role;
  onChange(role: Role): void;
  /** Why it cannot be changed. */
  locked?: string;
}

export function RoleField({ value, onChange, locked }: RoleFieldProps): ReactNode {
  return (
    <Field label="Role" hint={locked ?? roles[value].may}>
      <Select
        value={value}
        disabled={Boolean(locked)}
        onChange={({ target }) => onChange(asRole(target.value) ?? value)}
      >
        <RoleOptions />
      </Select>
    </Field>
  );
}
