"use client";

import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { GroupSheet } from "./group-sheet";
import { GroupTable } from "./group-table";
import { InviteDialog } from "./invite-dialog";
import { PeopleTable } from "./people-table";
import { PersonSheet } from "./person-sheet";
import { useView } from "./use-view";

const segment = "mb-0 rounded-sm border-0 px-3 aria-selected:bg-bg aria-selected:shadow-xs";

export function PeopleScreen(): ReactNode {
  const view = useView();
  const [person, group] = [view.get("person"), view.get("group")];
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <Tabs
        value={view.get("view") === "groups" ? "groups" : "people"}
        onValueChange={(tab) => view.set({ view: tab === "groups" ? tab : "" })}
        className="gap-4 p-4"
      >
        <header className="flex flex-wrap items-center gap-x-2 gap-y-3">
          <div className="grow basis-72">
            <h1 className="font-semibold text-title tracking-tight">People</h1>
            <p className="text-text-3">
              A role says what someone can manage and read. Groups decide what their agents may do.
            </p>
          </div>
          <TabsList aria-label="View" className="h-7 gap-0 rounded-md border-0 bg-selected p-0.5">
            <TabsTrigger value="people" className={segment}>
              People
            </TabsTrigger>
            <TabsTrigger value="groups" className={segment}>
              Groups
            </TabsTrigger>
          </TabsList>
          <Button variant="primary" onClick={() => view.set({ invite: "1" })}>
            <UserPlus />
            Invite people
          </Button>
        </header>
        <TabsContent value="people" tabIndex={-1}>
          <PeopleTable />
        </TabsContent>
        <TabsContent value="groups" tabIndex={-1}>
          <GroupTable />
        </TabsContent>
      </Tabs>
      <PersonSheet email={person} onClose={() => view.set({ person: "" })} />
      <GroupSheet name={group} onClose={() => view.set({ group: "" })} />
      <InviteDialog open={view.get("invite") !== ""} onClose={() => view.set({ invite: "" })} />
    </div>
  );
}
