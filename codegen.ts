import type { CodegenConfig } from "@graphql-codegen/cli";

const typed = (...documents: string[]): CodegenConfig["generates"][string] => ({
  documents,
  preset: "client",
  presetConfig: { fragmentMasking: false },
  config: {
    documentMode: "string",
    enumsAsTypes: true,
    useTypeImports: true,
    skipTypename: true,
    scalars: { JSON: "unknown", DateTime: "string" },
  },
});

const config: CodegenConfig = {
  schema: "schemas/api.graphql",
  importExtension: ".js",
  hooks: {
    // So that a bundler drops the documents that a page does not use.
    beforeOneFileWrite: (_path: string, code: string) =>
      code.replaceAll("= new TypedDocumentString(", "= /* @__PURE__ */ new TypedDocumentString("),
  },
  generates: {
    "src/client/generated/": typed("src/client/operations/*.graphql"),
    "web/generated/": typed("web/**/*.graphql", "src/client/operations/fragments.graphql"),
  },
};

export default config;
