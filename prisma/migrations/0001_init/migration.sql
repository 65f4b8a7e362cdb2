-- CreateEnum
CREATE TYPE "Scope" AS ENUM ('read', 'contribute', 'operate');

-- CreateEnum
CREATE TYPE "SubjectKind" AS ENUM ('submission', 'problem_proposal', 'campaign_proposal', 'rlhf_record');

-- CreateEnum
CREATE TYPE "MaterialKind" AS ENUM ('artifact', 'reference_input', 'skill');

-- CreateEnum
CREATE TYPE "ProcessStatus" AS ENUM ('queued', 'running', 'finished');

-- CreateEnum
CREATE TYPE "Outcome" AS ENUM ('accept', 'reject', 'unresolved');

-- CreateEnum
CREATE TYPE "InconclusiveReason" AS ENUM ('reviewers_unavailable', 'cancelled', 'subject_withdrawn');

-- CreateEnum
CREATE TYPE "AssignmentStatus" AS ENUM ('pending', 'accepted', 'completed', 'declined', 'expired', 'invalid');

-- CreateEnum
CREATE TYPE "ExpiryCause" AS ENUM ('lapsed', 'released', 'ineligible', 'process_finished');

-- CreateEnum
CREATE TYPE "VerificationResult" AS ENUM ('verified', 'refuted', 'inconclusive');

-- CreateEnum
CREATE TYPE "WebhookEvent" AS ENUM ('process_finished', 'run_finished', 'record_accepted', 'record_removed');

-- CreateEnum
CREATE TYPE "MemberRole" AS ENUM ('author', 'reader', 'manager');

-- CreateEnum
CREATE TYPE "RlhfStatus" AS ENUM ('in_review', 'accepted', 'rejected', 'withdrawn');

-- CreateEnum
CREATE TYPE "ActionResult" AS ENUM ('done', 'refused', 'failed');

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "email" TEXT,
    "firstParty" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "disabledAt" TIMESTAMPTZ(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "label" TEXT,
    "scopes" "Scope"[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Organization" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "name" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Organization_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Membership" (
    "organizationId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Membership_pkey" PRIMARY KEY ("organizationId","userId")
);

-- CreateTable
CREATE TABLE "Campaign" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "title" TEXT,
    "public" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Campaign_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CampaignReviewer" (
    "campaignId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "CampaignReviewer_pkey" PRIMARY KEY ("campaignId","userId")
);

-- CreateTable
CREATE TABLE "Problem" (
    "id" TEXT NOT NULL,
    "campaignId" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "priority" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Problem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProblemRevision" (
    "id" TEXT NOT NULL,
    "problemId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "statementMd" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ProblemRevision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SkillVersion" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "yankedAt" TIMESTAMPTZ(3),

    CONSTRAINT "SkillVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Subject" (
    "id" TEXT NOT NULL,
    "kind" "SubjectKind" NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT,
    "notes" TEXT,
    "submitterId" TEXT NOT NULL,
    "organizationId" TEXT,
    "campaignId" TEXT,
    "problemId" TEXT,
    "problemRevisionId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "Subject_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Material" (
    "id" TEXT NOT NULL,
    "kind" "MaterialKind" NOT NULL,
    "key" TEXT NOT NULL,
    "resourceUri" TEXT NOT NULL,
    "filename" TEXT NOT NULL,
    "mediaType" TEXT NOT NULL,
    "contentId" TEXT NOT NULL,
    "sizeBytes" INTEGER NOT NULL,
    "contentHash" TEXT NOT NULL,
    "excerpt" TEXT,
    "subjectId" TEXT,
    "problemRevisionId" TEXT,
    "skillVersionId" TEXT,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "Material_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Chunk" (
    "contentId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "Chunk_pkey" PRIMARY KEY ("contentId","index")
);

-- CreateTable
CREATE TABLE "Upload" (
    "contentId" TEXT NOT NULL,
    "uploaderId" TEXT NOT NULL,
    "sizeBytes" INTEGER,
    "contentHash" TEXT,
    "excerpt" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("contentId")
);

-- CreateTable
CREATE TABLE "ReviewProtocol" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "contentHash" TEXT NOT NULL,
    "document" JSON NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "yankedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ReviewProtocol_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProtocolSlug" (
    "slug" TEXT NOT NULL,
    "protocolId" TEXT NOT NULL,

    CONSTRAINT "ProtocolSlug_pkey" PRIMARY KEY ("slug")
);

-- CreateTable
CREATE TABLE "ReviewProcess" (
    "id" TEXT NOT NULL,
    "protocolId" TEXT NOT NULL,
    "protocolHash" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "status" "ProcessStatus" NOT NULL,
    "outcome" "Outcome",
    "inconclusiveReason" "InconclusiveReason",
    "distinctReviewers" BOOLEAN NOT NULL,
    "invokedBy" JSONB,
    "barredUserIds" TEXT[],
    "dueAt" TIMESTAMPTZ(3),
    "materialUris" JSONB NOT NULL,
    "nodes" JSONB NOT NULL,
    "version" INTEGER NOT NULL,
    "wakeAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ReviewProcess_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditSample" (
    "id" TEXT NOT NULL,
    "protocolId" TEXT NOT NULL,
    "populationSize" INTEGER NOT NULL,
    "size" INTEGER NOT NULL,
    "skipped" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AuditSample_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Audit" (
    "processId" TEXT NOT NULL,
    "originalId" TEXT NOT NULL,
    "sampleId" TEXT NOT NULL,

    CONSTRAINT "Audit_pkey" PRIMARY KEY ("processId")
);

-- CreateTable
CREATE TABLE "ReviewAssignment" (
    "id" TEXT NOT NULL,
    "processId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "nodeId" TEXT NOT NULL,
    "status" "AssignmentStatus" NOT NULL,
    "reviewerId" TEXT,
    "agent" JSONB,
    "seat" INTEGER,
    "usage" JSONB,
    "independenceGroup" TEXT NOT NULL,
    "context" JSONB NOT NULL,
    "judgment" JSONB,
    "assistance" JSONB,
    "declineReason" TEXT,
    "expiryCause" "ExpiryCause",
    "holdUntil" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "settledAt" TIMESTAMPTZ(3),

    CONSTRAINT "ReviewAssignment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Seat" (
    "id" TEXT NOT NULL,
    "pool" TEXT NOT NULL,
    "open" BOOLEAN NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "rank" INTEGER NOT NULL,
    "campaignId" TEXT,
    "problemId" TEXT,
    "barredPools" TEXT[],
    "details" JSONB NOT NULL,

    CONSTRAINT "Seat_pkey" PRIMARY KEY ("id","pool")
);

-- CreateTable
CREATE TABLE "VerifierContract" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "contentHash" TEXT NOT NULL,
    "stages" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "VerifierContract_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "VerificationRun" (
    "id" TEXT NOT NULL,
    "contractId" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "status" "ProcessStatus" NOT NULL,
    "result" "VerificationResult",
    "stages" JSON NOT NULL,
    "deadline" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "VerificationRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "position" BIGINT NOT NULL,
    "body" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("position")
);

-- CreateTable
CREATE TABLE "EventCounter" (
    "id" INTEGER NOT NULL,
    "head" BIGINT NOT NULL,

    CONSTRAINT "EventCounter_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Task" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "payload" JSONB,
    "runAt" TIMESTAMPTZ(3),
    "attempts" INTEGER NOT NULL,
    "lastError" TEXT,

    CONSTRAINT "Task_pkey" PRIMARY KEY ("kind","key")
);

-- CreateTable
CREATE TABLE "WebhookEndpoint" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "label" TEXT,
    "events" "WebhookEvent"[],
    "secret" TEXT NOT NULL,
    "oldSecret" TEXT,
    "oldSecretUntil" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "WebhookEndpoint_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IdempotencyKey" (
    "userId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "inputHash" TEXT NOT NULL,
    "resultId" TEXT NOT NULL,

    CONSTRAINT "IdempotencyKey_pkey" PRIMARY KEY ("userId","key")
);

-- CreateTable
CREATE TABLE "RlhfProgram" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "secondAnnotatorRate" DOUBLE PRECISION NOT NULL,
    "firstPassTarget" DOUBLE PRECISION NOT NULL,
    "kappaTarget" DOUBLE PRECISION NOT NULL,
    "deliveryDays" INTEGER NOT NULL,
    "reworkDays" INTEGER NOT NULL,
    "timeZone" TEXT NOT NULL,
    "workingDays" INTEGER[],
    "holidays" TEXT[],
    "labelsSchema" JSON,
    "removeTerms" TEXT[],
    "removePatterns" TEXT[],
    "keepTerms" TEXT[],
    "keepDomains" TEXT[],
    "protocolId" TEXT NOT NULL,
    "counted" INTEGER NOT NULL DEFAULT 0,
    "seconded" INTEGER NOT NULL DEFAULT 0,
    "changeHead" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RlhfProgram_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProgramMember" (
    "programId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "role" "MemberRole" NOT NULL,

    CONSTRAINT "ProgramMember_pkey" PRIMARY KEY ("userId","programId","role")
);

-- CreateTable
CREATE TABLE "RlhfRecord" (
    "id" TEXT NOT NULL,
    "programId" TEXT NOT NULL,
    "ticketToken" TEXT NOT NULL,
    "sealedTicketId" TEXT,
    "customerTokens" TEXT[],
    "draftHashes" TEXT[],
    "authorId" TEXT NOT NULL,
    "barredUserIds" TEXT[],
    "status" "RlhfStatus" NOT NULL,
    "revision" INTEGER NOT NULL,
    "document" TEXT,
    "labels" JSONB,
    "scoreRejected" INTEGER NOT NULL,
    "scorePreferred" INTEGER NOT NULL,
    "preference" TEXT NOT NULL,
    "attested" BOOLEAN NOT NULL,
    "drawn" BOOLEAN NOT NULL,
    "secondAnnotator" TEXT,
    "agreement" TEXT NOT NULL,
    "secondReviewerId" TEXT,
    "secondScores" JSONB,
    "goldScores" JSONB,
    "firstPass" BOOLEAN,
    "rejectedBy" TEXT,
    "rejectionReason" TEXT,
    "subjectId" TEXT,
    "processId" TEXT,
    "restarts" INTEGER NOT NULL,
    "stalled" BOOLEAN NOT NULL,
    "day" TEXT NOT NULL,
    "ticketClosedAt" TIMESTAMPTZ(3),
    "deliveryDueAt" TIMESTAMPTZ(3),
    "firstDeliveredAt" TIMESTAMPTZ(3),
    "deliveredAt" TIMESTAMPTZ(3),
    "reworkDueAt" TIMESTAMPTZ(3),
    "reworksOnTime" INTEGER NOT NULL,
    "reworksLate" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RlhfRecord_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RlhfOptOut" (
    "programId" TEXT NOT NULL,
    "token" TEXT NOT NULL,

    CONSTRAINT "RlhfOptOut_pkey" PRIMARY KEY ("programId","token")
);

-- CreateTable
CREATE TABLE "RlhfChange" (
    "programId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "recordId" TEXT NOT NULL,

    CONSTRAINT "RlhfChange_pkey" PRIMARY KEY ("programId","position")
);

-- CreateTable
CREATE TABLE "RlhfTally" (
    "programId" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "RlhfTally_pkey" PRIMARY KEY ("programId","day","authorId","key")
);

-- CreateTable
CREATE TABLE "RlhfTotal" (
    "programId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "RlhfTotal_pkey" PRIMARY KEY ("programId","key")
);

-- CreateTable
CREATE TABLE "TokenKey" (
    "id" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "secret" TEXT,

    CONSTRAINT "TokenKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OperatorAction" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "tokenId" TEXT,
    "action" TEXT NOT NULL,
    "ids" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "OperatorAction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OperatorActionEnding" (
    "actionId" TEXT NOT NULL,
    "result" "ActionResult" NOT NULL,
    "ids" TEXT[],

    CONSTRAINT "OperatorActionEnding_pkey" PRIMARY KEY ("actionId")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_handle_key" ON "User"("handle");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_userId_idx" ON "Token"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Organization_slug_key" ON "Organization"("slug");

-- CreateIndex
CREATE INDEX "Membership_userId_idx" ON "Membership"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Campaign_slug_key" ON "Campaign"("slug");

-- CreateIndex
CREATE INDEX "CampaignReviewer_userId_idx" ON "CampaignReviewer"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Problem_slug_key" ON "Problem"("slug");

-- CreateIndex
CREATE INDEX "Problem_campaignId_idx" ON "Problem"("campaignId");

-- CreateIndex
CREATE UNIQUE INDEX "ProblemRevision_problemId_number_key" ON "ProblemRevision"("problemId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "SkillVersion_slug_version_key" ON "SkillVersion"("slug", "version");

-- CreateIndex
CREATE INDEX "Subject_submitterId_id_idx" ON "Subject"("submitterId", "id");

-- CreateIndex
CREATE INDEX "Subject_campaignId_id_idx" ON "Subject"("campaignId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Material_resourceUri_key" ON "Material"("resourceUri");

-- CreateIndex
CREATE UNIQUE INDEX "Material_skillVersionId_key" ON "Material"("skillVersionId");

-- CreateIndex
CREATE INDEX "Material_subjectId_idx" ON "Material"("subjectId");

-- CreateIndex
CREATE INDEX "Material_problemRevisionId_idx" ON "Material"("problemRevisionId");

-- CreateIndex
CREATE INDEX "Upload_uploaderId_idx" ON "Upload"("uploaderId");

-- CreateIndex
CREATE UNIQUE INDEX "ReviewProtocol_slug_contentHash_key" ON "ReviewProtocol"("slug", "contentHash");

-- CreateIndex
CREATE UNIQUE INDEX "ProtocolSlug_protocolId_key" ON "ProtocolSlug"("protocolId");

-- CreateIndex
CREATE INDEX "ReviewProcess_wakeAt_idx" ON "ReviewProcess"("wakeAt");

-- CreateIndex
CREATE INDEX "ReviewProcess_subjectId_idx" ON "ReviewProcess"("subjectId");

-- CreateIndex
CREATE INDEX "Audit_originalId_idx" ON "Audit"("originalId");

-- CreateIndex
CREATE INDEX "Audit_sampleId_idx" ON "Audit"("sampleId");

-- CreateIndex
CREATE INDEX "ReviewAssignment_reviewerId_status_id_idx" ON "ReviewAssignment"("reviewerId", "status", "id");

-- CreateIndex
CREATE UNIQUE INDEX "ReviewAssignment_processId_number_key" ON "ReviewAssignment"("processId", "number");

-- CreateIndex
CREATE INDEX "Seat_pool_open_dueAt_rank_id_idx" ON "Seat"("pool", "open", "dueAt", "rank", "id");

-- CreateIndex
CREATE UNIQUE INDEX "VerifierContract_slug_contentHash_key" ON "VerifierContract"("slug", "contentHash");

-- CreateIndex
CREATE INDEX "VerificationRun_subjectId_idx" ON "VerificationRun"("subjectId");

-- CreateIndex
CREATE INDEX "VerificationRun_contractId_id_idx" ON "VerificationRun"("contractId", "id");

-- CreateIndex
CREATE INDEX "Task_kind_runAt_idx" ON "Task"("kind", "runAt");

-- CreateIndex
CREATE UNIQUE INDEX "RlhfProgram_slug_key" ON "RlhfProgram"("slug");

-- CreateIndex
CREATE INDEX "ProgramMember_programId_idx" ON "ProgramMember"("programId");

-- CreateIndex
CREATE INDEX "RlhfRecord_programId_status_id_idx" ON "RlhfRecord"("programId", "status", "id");

-- CreateIndex
CREATE INDEX "RlhfRecord_programId_authorId_status_id_idx" ON "RlhfRecord"("programId", "authorId", "status", "id");

-- CreateIndex
CREATE INDEX "RlhfRecord_customerTokens_idx" ON "RlhfRecord" USING GIN ("customerTokens");

-- CreateIndex
CREATE UNIQUE INDEX "RlhfRecord_programId_ticketToken_key" ON "RlhfRecord"("programId", "ticketToken");

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_organizationId_fkey" FOREIGN KEY ("organizationId") REFERENCES "Organization"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CampaignReviewer" ADD CONSTRAINT "CampaignReviewer_campaignId_fkey" FOREIGN KEY ("campaignId") REFERENCES "Campaign"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CampaignReviewer" ADD CONSTRAINT "CampaignReviewer_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Problem" ADD CONSTRAINT "Problem_campaignId_fkey" FOREIGN KEY ("campaignId") REFERENCES "Campaign"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProblemRevision" ADD CONSTRAINT "ProblemRevision_problemId_fkey" FOREIGN KEY ("problemId") REFERENCES "Problem"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Subject" ADD CONSTRAINT "Subject_submitterId_fkey" FOREIGN KEY ("submitterId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Subject" ADD CONSTRAINT "Subject_organizationId_fkey" FOREIGN KEY ("organizationId") REFERENCES "Organization"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Subject" ADD CONSTRAINT "Subject_campaignId_fkey" FOREIGN KEY ("campaignId") REFERENCES "Campaign"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Subject" ADD CONSTRAINT "Subject_problemId_fkey" FOREIGN KEY ("problemId") REFERENCES "Problem"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Subject" ADD CONSTRAINT "Subject_problemRevisionId_fkey" FOREIGN KEY ("problemRevisionId") REFERENCES "ProblemRevision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Material" ADD CONSTRAINT "Material_subjectId_fkey" FOREIGN KEY ("subjectId") REFERENCES "Subject"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Material" ADD CONSTRAINT "Material_problemRevisionId_fkey" FOREIGN KEY ("problemRevisionId") REFERENCES "ProblemRevision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Material" ADD CONSTRAINT "Material_skillVersionId_fkey" FOREIGN KEY ("skillVersionId") REFERENCES "SkillVersion"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProtocolSlug" ADD CONSTRAINT "ProtocolSlug_protocolId_fkey" FOREIGN KEY ("protocolId") REFERENCES "ReviewProtocol"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewProcess" ADD CONSTRAINT "ReviewProcess_protocolId_fkey" FOREIGN KEY ("protocolId") REFERENCES "ReviewProtocol"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewProcess" ADD CONSTRAINT "ReviewProcess_subjectId_fkey" FOREIGN KEY ("subjectId") REFERENCES "Subject"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Audit" ADD CONSTRAINT "Audit_processId_fkey" FOREIGN KEY ("processId") REFERENCES "ReviewProcess"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Audit" ADD CONSTRAINT "Audit_originalId_fkey" FOREIGN KEY ("originalId") REFERENCES "ReviewProcess"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Audit" ADD CONSTRAINT "Audit_sampleId_fkey" FOREIGN KEY ("sampleId") REFERENCES "AuditSample"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewAssignment" ADD CONSTRAINT "ReviewAssignment_processId_fkey" FOREIGN KEY ("processId") REFERENCES "ReviewProcess"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewAssignment" ADD CONSTRAINT "ReviewAssignment_reviewerId_fkey" FOREIGN KEY ("reviewerId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VerificationRun" ADD CONSTRAINT "VerificationRun_contractId_fkey" FOREIGN KEY ("contractId") REFERENCES "VerifierContract"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VerificationRun" ADD CONSTRAINT "VerificationRun_subjectId_fkey" FOREIGN KEY ("subjectId") REFERENCES "Subject"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProgramMember" ADD CONSTRAINT "ProgramMember_programId_fkey" FOREIGN KEY ("programId") REFERENCES "RlhfProgram"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RlhfRecord" ADD CONSTRAINT "RlhfRecord_programId_fkey" FOREIGN KEY ("programId") REFERENCES "RlhfProgram"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OperatorActionEnding" ADD CONSTRAINT "OperatorActionEnding_actionId_fkey" FOREIGN KEY ("actionId") REFERENCES "OperatorAction"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
