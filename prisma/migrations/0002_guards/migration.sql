-- What the Prisma schema cannot say. Each rule is a WHEN clause, so that a lawful write calls no
-- function.

INSERT INTO "EventCounter" ("id", "head") VALUES (1, 0);

-- Trying to compress a file's bytes takes longer than all the rest of its upload.
ALTER TABLE "Chunk" ALTER COLUMN "bytes" SET STORAGE EXTERNAL;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE integrity_constraint_violation
    USING MESSAGE = TG_ARGV[0], TABLE = TG_TABLE_NAME, CONSTRAINT = TG_NAME;
END
$$;

-- A judgment less its free text. Only a response that passed the rubric is known to hold none.
CREATE FUNCTION erased_judgment(status "AssignmentStatus", judgment jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT judgment || '{"rationale_md": null, "citations": []}'
    || CASE WHEN status = 'completed' THEN '{}'::jsonb ELSE '{"response": null}' END
$$;

-- The one change to a settled assignment: its free text goes with the RLHF record's.
-- Not in SQL, which the planner would parse, in the hope of inlining it, at every save.
CREATE FUNCTION is_erasure(was "ReviewAssignment", becomes "ReviewAssignment") RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN to_jsonb(becomes) = to_jsonb(was) || jsonb_build_object(
      'judgment', erased_judgment(was.status, was.judgment), 'assistance', NULL, 'declineReason', NULL)
    AND EXISTS (
      SELECT FROM "ReviewProcess" p JOIN "Subject" s ON s.id = p."subjectId"
      WHERE p.id = was."processId" AND s.kind = 'rlhf_record' AND s."withdrawnAt" IS NOT NULL);
END
$$;

CREATE TRIGGER settled_is_final BEFORE UPDATE ON "ReviewAssignment" FOR EACH ROW
  WHEN (OLD."status" NOT IN ('pending', 'accepted') AND NOT is_erasure(OLD, NEW))
  EXECUTE FUNCTION refuse_change('A settled assignment cannot be changed');

CREATE TRIGGER finished_is_final BEFORE UPDATE ON "ReviewProcess" FOR EACH ROW
  WHEN (OLD."status" = 'finished')
  EXECUTE FUNCTION refuse_change('A finished process cannot be changed');

CREATE TRIGGER version_moves_by_one BEFORE UPDATE OF "version" ON "ReviewProcess" FOR EACH ROW
  WHEN (NEW."version" <> OLD."version" + 1)
  EXECUTE FUNCTION refuse_change('The process changed after it was read');

-- An enum's values compare in the order in which they were declared.
CREATE TRIGGER status_moves_forward BEFORE UPDATE OF "status" ON "ReviewProcess" FOR EACH ROW
  WHEN (NEW."status" < OLD."status")
  EXECUTE FUNCTION refuse_change('The status of a process cannot move backwards');

CREATE TRIGGER origin_is_fixed
  BEFORE UPDATE OF "protocolId", "protocolHash", "subjectId" ON "ReviewProcess" FOR EACH ROW
  WHEN ((NEW."protocolId", NEW."protocolHash", NEW."subjectId")
    IS DISTINCT FROM (OLD."protocolId", OLD."protocolHash", OLD."subjectId"))
  EXECUTE FUNCTION refuse_change('The protocol and subject of a process cannot be changed');

-- The document is compared as text: jsonb would ignore the order of its keys.
CREATE TRIGGER content_is_fixed BEFORE UPDATE ON "ReviewProtocol" FOR EACH ROW
  WHEN ((NEW."id", NEW."slug", NEW."contentHash", NEW."document"::text, NEW."createdAt")
    IS DISTINCT FROM (OLD."id", OLD."slug", OLD."contentHash", OLD."document"::text, OLD."createdAt"))
  EXECUTE FUNCTION refuse_change('A protocol can only be retitled or yanked');

CREATE TRIGGER content_is_fixed
  BEFORE UPDATE OF "contentId", "contentHash", "sizeBytes" ON "Material" FOR EACH ROW
  WHEN ((NEW."contentId", NEW."contentHash", NEW."sizeBytes")
    IS DISTINCT FROM (OLD."contentId", OLD."contentHash", OLD."sizeBytes"))
  EXECUTE FUNCTION refuse_change('The content of a material cannot be changed');

-- These also fire when TRUNCATE cascades from another table.
CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON "ReviewAssignment"
  EXECUTE FUNCTION refuse_change('Assignments cannot be deleted');

CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON "ReviewProcess"
  EXECUTE FUNCTION refuse_change('Processes cannot be deleted');

CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON "ReviewProtocol"
  EXECUTE FUNCTION refuse_change('Protocols cannot be deleted');
