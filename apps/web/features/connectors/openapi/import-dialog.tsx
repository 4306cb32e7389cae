"use client";

import { type ReactNode, useState } from "react";
import { Dialog } from "@/ui/dialog";
import type { ConnectorForm } from "../use-connector-form";
import { OperationPicker } from "./operation-picker";
import type { Reading } from "./rows";
import { SourceForm } from "./source-form";

interface ImportProps {
  form: ConnectorForm;
  onClose(): void;
}

export function ImportDialog({ open, ...props }: ImportProps & { open: boolean }): ReactNode {
  return (
    <Dialog
      open={open}
      onOpenChange={props.onClose}
      title="Import from OpenAPI"
      description="The operations that you choose become tools in the form. Nothing is saved yet."
      className="max-w-3xl"
    >
      <Steps {...props} />
    </Dialog>
  );
}

/** Its state ends with the dialog, and so does an answer that is still on its way. */
function Steps({ form, onClose }: ImportProps): ReactNode {
  const [reading, setReading] = useState<Reading>();
  if (!reading) return <SourceForm onRead={setReading} />;
  return <OperationPicker reading={reading} form={form} onBack={() => setReading(undefined)} onDone={onClose} />;
}
