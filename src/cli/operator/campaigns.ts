import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { type ListOptions, printList } from "../lists.js";
import { type OutputOptions, printResult } from "../output.js";
import { userIdsOf } from "./find.js";

export async function create(
  slug: string,
  options: OutputOptions & { title?: string; public?: boolean },
) {
  const input = { slug, title: options.title, public: options.public };
  const result = await accepted(connect().client.createCampaign({ input }));
  printResult(options, result, `The campaign ${slug} is ${result.campaign.id}.`);
}

export async function list(options: ListOptions) {
  await printList(options, "campaigns", connect().client.campaigns, {
    slug: (one) => one.slug,
    access: (one) => (one.public ? "public" : "private"),
    state: (one) => (one.retired ? "retired" : "active"),
    title: (one) => one.title,
  });
}

const setReviewers =
  (held: boolean) => async (campaign: string, users: string[], options: OutputOptions) => {
    const { client } = connect();
    const send = held ? client.nameCampaignReviewer : client.removeCampaignReviewer;
    const userIds = await userIdsOf(client, users);
    for (const userId of userIds) await accepted(send({ campaign, userId }));
    const text = `${held ? "Now" : "No longer"} reviewing ${campaign}: ${users.join(", ")}`;
    printResult(options, { campaign, userIds }, text);
  };

export const add = setReviewers(true);
export const remove = setReviewers(false);
