-- CreateTable
CREATE TABLE "ContractSlug" (
    "slug" TEXT NOT NULL,
    "contractId" TEXT NOT NULL,

    CONSTRAINT "ContractSlug_pkey" PRIMARY KEY ("slug")
);

-- CreateIndex
CREATE UNIQUE INDEX "ContractSlug_contractId_key" ON "ContractSlug"("contractId");

-- AddForeignKey
ALTER TABLE "ContractSlug" ADD CONSTRAINT "ContractSlug_contractId_fkey" FOREIGN KEY ("contractId") REFERENCES "VerifierContract"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

INSERT INTO "ContractSlug" ("slug", "contractId")
SELECT DISTINCT ON ("slug") "slug", "id" FROM "VerifierContract" ORDER BY "slug", "id" DESC;
