import { demoFetch, demoModel, smallDemoModel } from "@roundtrip/demo";
import { anthropicModel, type Model, type ModelInfo } from "@roundtrip/harness";

/** The scripted model has no row among the providers, and none of them may take its name. */
export const demoProviderName = "demo";
export const demoModelRef = `${demoProviderName}/${demoModel.id}`;
export const smallDemoModelRef = `${demoProviderName}/${smallDemoModel.id}`;

export const demoModelInfo: ModelInfo = {
  id: demoModel.id,
  contextTokens: demoModel.contextTokens,
  maxOutputTokens: demoModel.maxOutputTokens,
  price: demoModel.usdPerMillionTokens,
};

export function isDemoModel(ref: string): boolean {
  return ref.startsWith(`${demoProviderName}/`);
}

export function describeDemoModel(ref: string): ModelInfo {
  return ref === smallDemoModelRef ? { ...demoModelInfo, ...smallDemoModel } : demoModelInfo;
}

export function openDemoModel(ref: string): Model {
  return anthropicModel({
    ...describeDemoModel(ref),
    provider: demoProviderName,
    baseUrl: "https://demo.invalid",
    apiKey: "demo",
    fetch: demoFetch,
  });
}
