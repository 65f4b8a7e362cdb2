/** The two shapes of mutation that only hand their arguments to a use case. */
import type { InputFieldMap, InputObjectRef, InputShapeFromFields, ObjectRef } from "@pothos/core";
import { builder, type SchemaTypes } from "../schema/builder.js";
import { attempt, type Payload } from "../schema/common.js";
import type { Context } from "../services/context.js";

type Run<Input, Result> = (context: Context, input: Input) => Promise<Result | null | undefined>;

interface Mutation<Result> {
  type: ObjectRef<SchemaTypes, Payload<Result>>;
  description: string;
}

export function mutation<Args extends InputFieldMap, Result>(
  name: string,
  field: Mutation<Result> & { args: Args },
  run: NoInfer<Run<InputShapeFromFields<Args>, Result>>,
): void {
  builder.mutationField(name, (t) =>
    t.field({ ...field, resolve: (_, sent, context) => attempt(run(context, sent)) as never }),
  );
}

export function inputMutation<Input extends object, Result>(
  name: string,
  { input, ...field }: Mutation<Result> & { input: InputObjectRef<SchemaTypes, Input> },
  run: NoInfer<Run<Input, Result>>,
): void {
  const args: InputFieldMap = builder.args((arg) => ({
    input: arg.field({ type: input, required: true }),
  }));
  mutation(name, { ...field, args }, (context, sent) => run(context, sent.input as Input));
}

export const required = { required: true } as const;
