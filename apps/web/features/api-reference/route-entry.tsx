import type { ReactNode } from "react";
import { type DescribedRoute, describeRoute } from "@/server/rest/openapi";
import type { Route } from "@/server/rest/route";
import { Badge } from "@/ui/badge";
import { FieldRow, Fields } from "./fields";

export function RouteEntry({ route }: { route: Route }): ReactNode {
  const { parameters, requestBody, responses } = describeRoute(route);
  return (
    <details id={route.id}>
      <summary className="flex cursor-pointer gap-3 px-3 py-2 -outline-offset-2 hover:bg-subtle">
        <span className="w-13 shrink-0 pt-px font-medium font-mono text-meta text-text-2 uppercase">
          {route.method}
        </span>
        <span className="flex min-w-0 flex-1 flex-col">
          <span className="font-mono wrap-anywhere">{route.path}</span>
          <span className="text-text-3">{route.summary}</span>
        </span>
        {route.operation.access === "admin" && <Badge>Admins</Badge>}
      </summary>
      <div className="flex flex-col gap-4 border-t bg-subtle px-3 py-3 sm:pl-19">
        {parameters.length > 0 && (
          <Part title="Parameters">
            <ul className="flex flex-col gap-1.5">
              {parameters.map(({ name, in: place, required, schema }) => (
                <FieldRow key={name} name={name} schema={schema} remark={`${place}${required ? "" : ", optional"}`} />
              ))}
            </ul>
          </Part>
        )}
        {requestBody && <Content title="Body" content={requestBody.content} />}
        <Content title="Reply" content={responses[200].content} />
        <p className="text-meta text-text-3">
          Operation id <code className="font-mono">{route.id}</code>
        </p>
      </div>
    </details>
  );
}

function Content({
  title,
  content,
}: {
  title: string;
  content: DescribedRoute["responses"][200]["content"];
}): ReactNode {
  const schema = content["application/json"]?.schema;
  return (
    <Part title={title}>
      {schema?.properties ? (
        <Fields schema={schema} />
      ) : (
        <p className="font-mono text-text-2">{Object.keys(content).join(" or ")}</p>
      )}
    </Part>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="border-b pb-1 font-semibold">{title}</h3>
      {children}
    </div>
  );
}
