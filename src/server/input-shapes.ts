/** The use cases' own checks of their input, so that a set-up can be checked whole before any is sent. */
import { createCampaign } from "../services/campaigns.js";
import { publishContract } from "../services/contracts.js";
import { createOrganization } from "../services/organizations.js";
import { createProblem, reviseProblem } from "../services/problems.js";
import { publishProtocol } from "../services/protocols.js";
import { createRlhfProgram } from "../services/rlhf/programs.js";
import { createUser } from "../services/users.js";

export { DEFAULT_TIMEOUT_HOURS } from "../services/contracts.js";

export const inputShapes = {
  user: createUser.input,
  organization: createOrganization.input,
  campaign: createCampaign.input,
  problem: createProblem.input,
  revision: reviseProblem.input,
  protocol: publishProtocol.input,
  program: createRlhfProgram.input,
  contract: publishContract.input,
};
