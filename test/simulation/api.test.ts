import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { ApiDriver } from "./api-driver.js";
import { SEEDS_A_PROTOCOL, simulate } from "./simulate.js";

const app = useDeployment({ instances: 2 });

const seeds = Array.from({ length: 16 }, (_, n) => n * SEEDS_A_PROTOCOL);

test.each(seeds)("the store keeps every invariant on seed %i", async (seed) => {
  await expect(simulate(seed, new ApiDriver(app))).resolves.toBeUndefined();
});
