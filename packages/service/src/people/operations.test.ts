import { expect, test } from "vitest";
import { getDirectory } from "./directory";
import { team } from "./fixture";
import { changeGroup, listGroups } from "./groups";
import { invitePeople } from "./invitations";
import { getPerson, listPeople, updatePerson } from "./operations";

const email = "bob@example.com";

test("the list is searched and filtered, and the directory leaves out the deactivated", async () => {
  const { ada, apply } = await team();
  await apply("users: [{ email: c_y@example.com, groups: [support, old], active: false }]");
  const found = async (filter) => (await listPeople.call(ada, filter)).items.map((item) => item.email.split("@")[0]);

  expect(await found({ search: " BO " })).toEqual(["bob"]);
  expect(await found({ search: "_" })).toEqual(["c_y"]);
  expect(await found({ search: "%" })).toEqual([]);
  expect(await found({ search: "support", status: "active" })).toEqual(["bob"]);
  expect(await found({ role: "admin" })).toEqual(["ada"]);
  expect(await found({ group: "Support" })).toEqual(["bob", "c_y"]);
  expect(await getDirectory.call(ada, undefined)).toMatchObject({
    people: [{ email: "ada@example.com" }, { email }],
    groups: [{ name: "support", members: 1 }],
  });
});

test("an edit changes only what it names, and is audited with before and after", async () => {
  const { ada, audited } = await team();
  await updatePerson.call(ada, { email, role: "reviewer" });
  expect(await audited("person.updated")).toMatchObject([
    {
      actor: "ada@example.com",
      subject: email,
      before: { role: "member" },
      after: { role: "reviewer", groups: ["support"] },
    },
  ]);
});

test("of two edits from the same version, the second is refused", async () => {
  const { ada } = await team();
  const { version } = await getPerson.call(ada, { email });
  const edits = await Promise.allSettled(
    ["a", "b"].map((group) => updatePerson.call(ada, { email, version, groups: [group] })),
  );
  expect(edits.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", undefined]);
});

test("the last active admin stays one, whoever else is invited or deactivated", async () => {
  const { ada, apply } = await team();
  await invitePeople.call(ada, { list: "soon@example.com", role: "admin" });
  await apply("users: [{ email: left@example.com, role: admin, active: false }]");

  for (const change of [{ role: "reviewer" }, { active: false }]) {
    await expect(updatePerson.call(ada, { email: "ada@example.com", ...change })).rejects.toThrow("last active admin");
  }
  await expect(apply("users: [{ email: ada@example.com }]")).rejects.toThrow("demote the last admin");
  await expect(apply("users: [{ email: ada@example.com, role: admin, active: false }]")).rejects.toThrow(
    "deactivate the last admin",
  );
  await apply(`users: [{ email: ada@example.com, active: false }, { email: ${email}, role: admin }]`);
});

test("admins who remove each other at once, in every way, leave one", async () => {
  const { service, ada, apply } = await team();
  await apply(`users: [{ email: ${email}, role: admin }, { email: cy@example.com, role: admin }]`);
  await Promise.allSettled([
    updatePerson.call(ada, { email, role: "member" }),
    updatePerson.call(ada, { email: "ada@example.com", active: false }),
    apply("users: [{ email: cy@example.com }]"),
  ]);
  expect(await service.db.user.count({ where: { role: "admin", deactivatedAt: null } })).toBe(1);
});

test.each([{ role: "member" }, { active: false }])(
  "a request under way cannot undo its sender's %o",
  async (change) => {
    const { ada, apply } = await team();
    await apply(`users: [{ email: ${email}, role: admin }]`);
    await updatePerson.call(ada, { email: "ada@example.com", ...change });
    const undo = updatePerson.call(ada, { email: "ada@example.com", role: "admin", active: true });
    await expect(undo).rejects.toThrow("no longer an admin");
    await expect(invitePeople.call(ada, { list: "alias@example.com", role: "admin" })).rejects.toThrow(
      "no longer an admin",
    );
  },
);

test("a group shows its members and where it is used, even with nobody in it", async () => {
  const { ada, apply } = await team();
  await apply("rules: [{ name: check, tool: delete_file, effect: ask, groups: [support], approvers: [finance] }]");
  const groups = (await listGroups.call(ada, undefined)).filter(({ name }) => !name.startsWith("demo"));
  expect(groups).toMatchObject([
    { name: "finance", members: [], rules: [{ name: "check", as: "approver" }] },
    { name: "support", members: [{ email }], rules: [{ name: "check", as: "subject" }] },
  ]);
});

test("changes to groups add up, and one that names a stranger changes nothing", async () => {
  const { ada } = await team();
  await Promise.all([
    changeGroup.call(ada, { name: "Finance", add: [email] }),
    changeGroup.call(ada, { name: "emea", add: [email] }),
    changeGroup.call(ada, { name: "support", remove: [email] }),
  ]);
  await expect(changeGroup.call(ada, { name: "ops", add: [email, "zoe@example.com"] })).rejects.toThrow(
    "zoe@example.com",
  );
  expect(await getPerson.call(ada, { email })).toMatchObject({ groups: ["emea", "finance"] });
});
