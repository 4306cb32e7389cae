export const adminSections = [
  { label: "People", href: "/admin/people" },
  { label: "Permissions", href: "/admin/permissions" },
  { label: "Budgets", href: "/admin/budgets" },
  { label: "Providers", href: "/admin/providers" },
  { label: "Prices", href: "/admin/prices" },
  { label: "Instructions", href: "/admin/instructions" },
  { label: "Connectors", href: "/admin/connectors" },
  { label: "Web", href: "/admin/web" },
  { label: "Sign-in", href: "/admin/sign-in" },
  { label: "Notifications", href: "/admin/notifications" },
  { label: "Audit log", href: "/admin/audit" },
  { label: "Health", href: "/admin/health" },
] as const;
