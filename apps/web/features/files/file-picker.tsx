import { FileUp, FolderUp } from "lucide-react";
import { type ChangeEvent, type ReactElement, type ReactNode, useRef } from "react";
import { Menu, MenuContent, MenuItem, MenuTrigger } from "@/ui/menu";
import { fromFileList, type PickedFile } from "./picked";

/** React's types lack this attribute, which every browser has. */
const picksFolder = { webkitdirectory: "" };

interface FilePickerProps {
  onFiles(files: PickedFile[]): void;
  /** The button that opens it. */
  children: ReactElement;
}

export function FilePicker({ onFiles, children }: FilePickerProps): ReactNode {
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);

  function onChange({ target }: ChangeEvent<HTMLInputElement>): void {
    const files = fromFileList(target.files);
    // Otherwise picking the same file again, after editing it, would go unnoticed.
    target.value = "";
    if (files.length > 0) onFiles(files);
  }

  return (
    <Menu>
      <MenuTrigger>{children}</MenuTrigger>
      <MenuContent align="start">
        <MenuItem onSelect={() => fileInput.current?.click()}>
          <FileUp />
          Choose files
        </MenuItem>
        <MenuItem onSelect={() => folderInput.current?.click()}>
          <FolderUp />
          Choose a folder
        </MenuItem>
      </MenuContent>
      <input ref={fileInput} hidden type="file" multiple onChange={onChange} />
      <input ref={folderInput} hidden type="file" {...picksFolder} onChange={onChange} />
    </Menu>
  );
}
