import type { ObjectFieldBuilder } from "@pothos/core";
import type { AgreementFigures, Kappa } from "../rlhf/agreement.js";
import { type Criterion, type Figures, LEAST_SAMPLE, type Timeliness } from "../rlhf/report.js";
import { present } from "../services/loaders.js";
import type { Report } from "../services/rlhf/report.js";
import { builder, type SchemaTypes } from "./builder.js";
import { enumOf } from "./common.js";
import { UserType } from "./people.js";

const nullable = true;

const Interval = builder.objectRef<Kappa>("Interval").implement({
  description: "A 95% confidence interval.",
  fields: (t) => ({ low: t.exposeFloat("low"), high: t.exposeFloat("high") }),
});

const AgreementType = builder.objectRef<AgreementFigures>("Agreement").implement({
  description: "Cohen's κ over rubric scores, two to a record.",
  fields: (t) => ({
    kappa: t.float({ nullable, resolve: ({ plain }) => plain?.value }),
    kappaInterval: t.expose("plain", { type: Interval, nullable }),
    weightedKappa: t.float({
      nullable,
      description: "With quadratic weights.",
      resolve: ({ weighted }) => weighted?.value,
    }),
    weightedKappaInterval: t.expose("weighted", { type: Interval, nullable }),
    n: t.exposeInt("n", { description: "Pairs of scores." }),
    undefinedReason: t.exposeString("undefinedReason", { nullable, description: "Why κ is null." }),
    table: t.expose("table", {
      type: t.listRef(t.listRef("Int")),
      description:
        "Counts, with a row for each author's score from 1 to 5 and a column for the other rater's.",
    }),
  }),
});

const Standing = enumOf("Standing", {
  met: null,
  missed: null,
  too_little_data: `There is no figure yet, or it is an estimate from fewer than ${LEAST_SAMPLE}.`,
  not_measurable: "It is a term of the contract, not something that a server can count.",
});

const CriterionType = builder.objectRef<Criterion>("Criterion").implement({
  description: "One of the acceptance criteria, as a figure beside its target.",
  fields: (t) => ({
    key: t.exposeString("key"),
    description: t.exposeString("description"),
    value: t.exposeFloat("value", { nullable }),
    target: t.exposeFloat("target", { nullable }),
    n: t.exposeInt("n", { description: "How many the figure rests on." }),
    standing: t.expose("standing", { type: Standing }),
  }),
});

const TimelinessType = builder.objectRef<Timeliness>("Timeliness").implement({
  fields: (t) => ({
    onTime: t.exposeInt("onTime"),
    late: t.exposeInt("late"),
    open: t.exposeInt("open"),
    overdue: t.exposeInt("overdue", { description: "Those of `open` that are past their time." }),
  }),
});

const Counts = builder.objectRef<Figures["counts"]>("RlhfCounts").implement({
  fields: (t) => ({
    inReview: t.exposeInt("inReview"),
    accepted: t.exposeInt("accepted"),
    rejected: t.exposeInt("rejected"),
    withdrawn: t.exposeInt("withdrawn"),
    stalled: t.exposeInt("stalled", {
      description: "Those of `inReview` that wait for a manager.",
    }),
  }),
});

const figureFields = (t: ObjectFieldBuilder<SchemaTypes, Figures>) => ({
  criteria: t.expose("criteria", { type: [CriterionType] }),
  counts: t.expose("counts", { type: Counts }),
  secondAnnotatorShare: t.exposeFloat("secondAnnotatorShare", {
    nullable,
    description: "Given a second annotator.",
  }),
  secondAnnotatorCompletedShare: t.exposeFloat("secondAnnotatorCompletedShare", {
    nullable,
    description: "Reviewed by one.",
  }),
  firstPassAcceptance: t.exposeFloat("firstPassAcceptance", {
    nullable,
    description: "Over all records, which the unreviewed ones flatter.",
  }),
  firstPassAcceptanceOnDraw: t.exposeFloat("firstPassAcceptanceOnDraw", {
    nullable,
    description: "Over the random draw. This is held to the target.",
  }),
  deliveries: t.expose("deliveries", { type: TimelinessType }),
  closureUnknown: t.exposeInt("closureUnknown", {
    description: "Records with no `ticket_closed_at`, and so no delivery time.",
  }),
  reworks: t.expose("reworks", { type: TimelinessType }),
  annotatorAgreement: t.expose("annotatorAgreement", {
    type: AgreementType,
    description: "Author against second annotator.",
  }),
  goldAgreement: t.expose("goldAgreement", {
    type: AgreementType,
    description: "Author against the client's labels. This is held to the target.",
  }),
});

const FiguresType = builder.objectRef<Figures>("RlhfFigures").implement({ fields: figureFields });

type Part = Figures & { key: string };

const AuthorFigures = builder.objectRef<Part>("RlhfAuthorFigures").implement({
  fields: (t) => ({
    author: t.field({ type: UserType, resolve: ({ key }, _, { load }) => present(load.user(key)) }),
    figures: t.field({ type: FiguresType, resolve: (part) => part }),
  }),
});

const DayFigures = builder.objectRef<Part>("RlhfDayFigures").implement({
  fields: (t) => ({
    day: t.exposeString("key", { description: "YYYY-MM-DD, in the program's zone." }),
    figures: t.field({ type: FiguresType, resolve: (part) => part }),
  }),
});

export const ReportType = builder.objectRef<Report>("RlhfReport").implement({
  fields: (t) => ({
    ...figureFields(t as never),
    byAuthor: t.field({
      type: [AuthorFigures],
      nullable,
      description: "Null for an annotator while records are in review.",
      resolve: (report) => report.byAuthor(),
    }),
    byDay: t.field({
      type: [DayFigures],
      description: "By the day of each record's first draft.",
      resolve: (report) => report.byDay(),
    }),
  }),
});
